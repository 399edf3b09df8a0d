//! A provider's batch results, to be joined to the cases by id.

use std::collections::BTreeMap;
use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::files;
use super::output::{Complaint, complaint_line};
use crate::provider::Provider;
use crate::rejection::{Rejection, Stage, code};

/// The largest results file in MiB. It is held in memory, since its order is not that of the cases.
const MAX_MIB: usize = 2048;

/// A response body, or the code and the message for its absence.
type Answer = Result<(Provider, Box<RawValue>), (&'static str, &'static str)>;

const FAILED: (&str, &str) =
    (code::PROVIDER_ERROR, "the provider reported that this request of the batch failed");
const EXPIRED: (&str, &str) =
    (code::UNFINISHED, "the batch expired before this request was answered");
const CANCELLED: (&str, &str) =
    (code::UNFINISHED, "the batch was cancelled before this request was answered");
const MISSING: (&str, &str) = (code::NO_OUTPUT, "the results hold none for this case's id");
const REPEATED: (&str, &str) =
    (code::SEVERAL_OUTPUTS, "the results hold several for this case's id");

#[derive(Default)]
pub(super) struct Results {
    /// Each with its number in the files, and where it stands.
    by_id: HashMap<String, (usize, String, Answer)>,
    /// What is to be said of the results that cannot be used.
    pub broken: String,
}

/// One result of any provider's.
#[derive(Deserialize)]
struct Line<'a> {
    #[serde(alias = "key", alias = "recordId")]
    custom_id: Option<Value>,
    metadata: Option<Labels>,
    /// Vertex repeats the request, whose labels are the only place for an id.
    request: Option<VertexRequest>,
    #[serde(borrow, alias = "modelOutput")]
    response: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<AnthropicResult<'a>>,
    error: Option<Value>,
    /// Vertex gives an error as a text that is not empty.
    status: Option<Value>,
}

type Labels = BTreeMap<String, Value>;

#[derive(Deserialize)]
struct VertexRequest {
    labels: Option<Labels>,
}

#[derive(Deserialize)]
struct AnthropicResult<'a> {
    r#type: String,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct OpenAiResponse<'a> {
    status_code: u16,
    #[serde(borrow)]
    body: Option<&'a RawValue>,
}

impl Results {
    pub fn read(paths: &[PathBuf]) -> Result<Self, Complaint> {
        let mut results = Self::default();
        paths.iter().try_for_each(|path| results.add_file(path))?;
        Ok(results)
    }

    /// The body for a case's id, or the case's verdict.
    pub fn body(&self, id: &str) -> Result<(Provider, &str), Rejection> {
        match self.by_id.get(id).map_or(&Err(MISSING), |(_, _, answer)| answer) {
            Ok((provider, body)) => Ok((*provider, body.get())),
            Err((code, message)) => Err(Rejection::whole(Stage::Generation, code, *message)),
        }
    }

    /// What is to be said of the results that no case has the id of.
    pub fn unclaimed(&self, is_claimed: impl Fn(&str) -> bool) -> String {
        let mut left: Vec<_> = self.by_id.iter().filter(|(id, _)| !is_claimed(id)).collect();
        left.sort_by_key(|(_, (number, ..))| *number);
        left.iter()
            .map(|(id, (_, place, _))| {
                complaint_line(&format!("{place}: no case has the id {id:?}"))
            })
            .collect()
    }

    fn add_file(&mut self, path: &Path) -> Result<(), Complaint> {
        let text = files::text(path, MAX_MIB)?;
        let (name, text) = (path.display(), text.trim_start_matches('\u{FEFF}'));
        let items = serde_json::from_str(text).ok().and_then(inlined);
        if text.trim().is_empty() || items.as_ref().is_some_and(Vec::is_empty) {
            return Err(format!("{name} is empty: it holds no results"));
        }
        if text.contains('\0') {
            return Err(format!("{name} has NUL bytes, so it is not text in UTF-8"));
        }
        if let Some(items) = items {
            (1..).zip(items).for_each(|(number, item)| {
                self.add(format!("{name}, result {number}"), item.get())
            });
        } else {
            let lines = (1..).zip(text.lines().map(|line| line.trim_start_matches('\u{FEFF}')));
            let lines = lines.filter(|(_, line)| !line.trim().is_empty());
            lines.for_each(|(number, line)| self.add(format!("{name}, line {number}"), line));
        }
        Ok(())
    }

    fn add(&mut self, place: String, json: &str) {
        let number = self.by_id.len();
        let cause = match parse(json).map(|(id, answer)| (self.by_id.entry(id), answer)) {
            Ok((Entry::Vacant(slot), answer)) => {
                slot.insert((number, place, answer));
                return;
            }
            Ok((Entry::Occupied(mut first), _)) => {
                first.get_mut().2 = Err(REPEATED);
                format!("the id {:?} is repeated from {}", first.key(), first.get().1)
            }
            Err(cause) => cause.into(),
        };
        self.broken += &complaint_line(&format!("{place}: {cause}"));
    }
}

/// An id as text, since a provider returns the id `7` as `"7"`.
pub(super) fn id_text(id: &Value) -> Option<String> {
    id.as_str().map(String::from).or_else(|| id.as_number().map(ToString::to_string))
}

/// The results inside one of Gemini's operations, or inside the batch job that its SDK saved.
fn inlined(mut json: &RawValue) -> Option<Vec<&RawValue>> {
    const LISTS: [&str; 2] = ["inlinedResponses", "inlined_responses"];
    for _ in 0..3 {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(json.get()).ok()?;
        let list = LISTS.into_iter().find_map(|name| members.get(name));
        json = list.or(members.get("dest")).or(members.get("response"))?;
        if list.is_some() && json.get().starts_with('[') {
            return serde_json::from_str(json.get()).ok();
        }
    }
    None
}

fn parse(json: &str) -> Result<(String, Answer), &'static str> {
    let line: Line = serde_json::from_str(json).map_err(
        |_| "expected one whole result of an OpenAI, Anthropic, Gemini or Bedrock batch",
    )?;
    let labels = line.metadata.or(line.request.and_then(|request| request.labels));
    let in_metadata = labels.as_ref().and_then(|members| {
        let named = ["key", "custom_id", "id"].into_iter().find_map(|name| members.get(name));
        named.or_else(|| members.values().next().filter(|_| members.len() == 1))
    });
    let id = line.custom_id.as_ref().or(in_metadata).and_then(id_text);
    let id =
        id.ok_or("expected a result with an id, as \"custom_id\", \"key\" or \"recordId\", or in \"metadata\" or the request's \"labels\"")?;
    let has_status = line.status.as_ref().is_some_and(|status| *status != "");
    let answer = match (line.result, line.response, line.error) {
        (Some(result), ..) => match (result.r#type.as_str(), result.message) {
            ("succeeded", Some(message)) => Ok((Provider::Anthropic, message.to_owned())),
            ("expired", _) => Err(EXPIRED),
            ("canceled", _) => Err(CANCELLED),
            _ => Err(FAILED),
        },
        (None, _, Some(error)) => Err(match error.get("code").and_then(Value::as_str) {
            Some("batch_expired") => EXPIRED,
            Some("batch_cancelled") => CANCELLED,
            _ => FAILED,
        }),
        (None, ..) if has_status => Err(FAILED),
        (None, Some(response), None) => match serde_json::from_str(response.get()) {
            Ok(OpenAiResponse { status_code: 200, body: Some(body) }) => {
                Ok((Provider::OpenAi, body.to_owned()))
            }
            Ok(OpenAiResponse { .. }) => Err(FAILED),
            Err(_) => Ok((provider_of(response), response.to_owned())),
        },
        (None, None, None) => {
            return Err(
                "expected a result, and not a request: it has no \"response\", \"result\" or \"error\"",
            );
        }
    };
    Ok((id, answer))
}

/// Vertex and Bedrock serve other makers' models too, and give each one's own body.
fn provider_of(body: &RawValue) -> Provider {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(body.get()).unwrap_or_default();
    [
        ("choices", Provider::OpenAi),
        ("stop_reason", Provider::Anthropic),
        ("stopReason", Provider::Bedrock),
    ]
    .into_iter()
    .find_map(|(name, provider)| members.contains_key(name).then_some(provider))
    .unwrap_or(Provider::Gemini)
}
