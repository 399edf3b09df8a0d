//! Runs a folder of responses that are arranged by the stage at which they must stop.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::failure::{Failure, describe};
use crate::audit::Normalization;
use crate::contract::{Contract, Response, read_context};
use crate::digest::Digest;
use crate::provider::Provider;

const PASSING: &str = "review_required";
const SIDECAR: &str = ".case.json";

/// What a fixture needs beyond its folder's defaults, and what more its outcome must hold.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Sidecar {
    context: Option<Box<RawValue>>,
    provider: Option<String>,
    unwrap: bool,
    fold_quotes: bool,
    finding: Option<Expected>,
    flags: Option<Vec<Expected>>,
    normalized: Option<Vec<Normalization>>,
    source_sha256: Option<Digest>,
    proposal: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expected {
    code: Option<String>,
    path: Option<String>,
}

impl Expected {
    fn matches(&self, code: impl ToString, path: &crate::Pointer) -> bool {
        self.code.as_ref().is_none_or(|own| *own == code.to_string())
            && self.path.as_ref().is_none_or(|own| *own == path.capped())
    }
}

/// Checks every response in a folder, and says how many there were.
///
/// ```text
/// fixtures/
///   context.json                     as for the command: trusted fields and "sources"
///   review_required/plain.txt        a response that must pass
///   schema/no-deadline.txt           a response that must stop at the stage `schema`
///   schema/no-deadline.case.json     optional: {"finding": {"code": "missing_field", "path": "/deadline"}}
/// ```
///
/// A response's file may have any name. Its `.case.json` may also give its own `context`, a
/// `provider`, `unwrap` and `fold_quotes`, and the expected `flags`, `normalized`, `source_sha256`
/// and `proposal`.
///
/// # Errors
///
/// The first fixture that has another outcome or cannot be read, or that there are none.
pub fn run_fixtures<C: Contract<Context: DeserializeOwned>>(
    folder: impl AsRef<Path>,
) -> Result<usize, Failure> {
    let (folder, mut count) = (folder.as_ref(), 0);
    for stage in entries(folder)?.iter().filter(|path| path.is_dir()) {
        let files = entries(stage)?;
        let (sidecars, responses): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| name(file).ends_with(SIDECAR));
        if let Some(orphan) =
            sidecars.iter().find(|&&file| !responses.iter().any(|r| sidecar_of(r) == *file))
        {
            return Err(unusable(orphan, "there is no response of this name"));
        }
        count += responses.len();
        responses.into_iter().try_for_each(|response| run::<C>(folder, name(stage), response))?;
    }
    if count == 0 {
        Err(unusable(folder, "it has no stage folder with a response in it"))
    } else {
        Ok(count)
    }
}

fn run<C: Contract<Context: DeserializeOwned>>(
    folder: &Path,
    stage: &str,
    file: &Path,
) -> Result<(), Failure> {
    let (bytes, sidecar_path, context_path) =
        (read(file)?, sidecar_of(file), folder.join("context.json"));
    let case: Sidecar = match sidecar_path.exists().then(|| read(&sidecar_path)).transpose()? {
        None => Sidecar::default(),
        Some(json) => {
            serde_json::from_slice(json.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&json))
                .map_err(|error| unusable(&sidecar_path, error))?
        }
    };
    let beside = |naming: &Path, name: &str| {
        std::fs::read_to_string(naming.with_file_name(name))
            .map_err(|error| format!("cannot read {name}: {error}"))
    };
    let request = match &case.context {
        Some(context) => {
            read_context::<C>(context.get().as_bytes(), &|name| beside(&sidecar_path, name))
                .map_err(|cause| unusable(&sidecar_path, cause))
        }
        None => read_context(&read(&context_path)?, &|name| beside(&context_path, name))
            .map_err(|cause| unusable(&context_path, cause)),
    }?;
    let response = match case.provider.as_deref() {
        None => Response::from(&bytes),
        Some("openai") => Response::body(Provider::OpenAi, &bytes),
        Some("anthropic") => Response::body(Provider::Anthropic, &bytes),
        Some("gemini") => Response::body(Provider::Gemini, &bytes),
        Some("gemini-interactions") => Response::body(Provider::GeminiInteractions, &bytes),
        Some("bedrock") => Response::body(Provider::Bedrock, &bytes),
        Some("ollama") => Response::body(Provider::Ollama, &bytes),
        Some(_) => {
            return Err(unusable(
                &sidecar_path,
                "the provider is none of openai, anthropic, gemini, gemini-interactions, bedrock and ollama",
            ));
        }
    };
    let outcome =
        request.with_unwrap(case.unwrap).with_fold_quotes(case.fold_quotes).check(response);

    let fail = |expected: &str| Failure::new(file.display(), &bytes, expected, describe(&outcome));
    if outcome.as_ref().map_or_else(|rejection| rejection.stage().as_str(), |_| PASSING) != stage {
        return Err(fail(&format!("{stage}, which is the name of its folder")));
    }
    let (passed, findings) =
        (outcome.as_ref().ok(), outcome.as_ref().err().map_or(&[][..], |r| r.findings()));
    let has_flags = |expected: &Vec<Expected>| {
        let flags = passed.map_or(&[][..], |checked| checked.flags());
        flags.len() == expected.len()
            && expected.iter().all(|e| flags.iter().any(|f| e.matches(f.name(), f.path())))
    };
    let checks = [
        ("finding", case.finding.map(|e| findings.iter().any(|f| e.matches(f.code(), f.path())))),
        ("flags", case.flags.as_ref().map(has_flags)),
        (
            "normalized",
            case.normalized.map(|steps| passed.is_some_and(|c| c.normalized() == steps)),
        ),
        (
            "source_sha256",
            case.source_sha256
                .map(|digest| passed.is_some_and(|c| c.request().sources().sha256() == digest)),
        ),
        ("proposal", case.proposal.map(|json| passed.is_some_and(|c| c.to_json() == json))),
    ];
    match checks.iter().find(|(_, holds)| *holds == Some(false)) {
        Some((member, _)) => Err(fail(&format!("the {member} in {}", name(&sidecar_path)))),
        None => Ok(()),
    }
}

/// What is in a folder, in order, without hidden files.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|error| unusable(folder, error))?;
    paths.retain(|path| !name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn sidecar_of(response: &Path) -> PathBuf {
    response.with_extension(SIDECAR.trim_start_matches('.'))
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    fs::read(path).map_err(|error| unusable(path, error))
}

fn unusable(path: &Path, cause: impl ToString) -> Failure {
    Failure::new(path.display(), b"", "a usable fixture", cause)
}
