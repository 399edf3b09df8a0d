//! Over any sequence of attempts, each outcome is the one that the manual's rule gives.
//!
//! The oracle is the rule written the slow way: paths are strings, and every way to pair the items
//! of two lists is tried. It knows from the contracts below which paths are tags, quotes and lists.

#![no_main]

use std::sync::LazyLock;

use anteroom::repair::Attempt;
use anteroom::types::{List, Text};
use anteroom::{Contract, Rejection, Request, Sources, Stage};
use anteroom_fuzz::{INQUIRY, assert_clean, assert_no_marker, mutate, same};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct Job {
    call: Call,
    items: List<Item, 2, 3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<Text<1, 9>>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Call {
    AssignTicket { id: u8 },
    Delete { id: u8 },
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct Item {
    id: u8,
    count: u8,
}

impl Contract for Job {
    const NAME: &str = "job";
    const VERSION: u32 = 1;
    type Context = ();
}

static JOB: LazyLock<Request<Job>> = LazyLock::new(|| Request::new((), Sources::new()));
static VALID_INQUIRY: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../fixtures/inquiry/review_required/valid.txt")).unwrap()
});

struct Rule<'a> {
    findings: &'a Rejection,
    guards_quotes: bool,
}

impl Rule<'_> {
    fn code_at(&self, path: &str) -> Option<&'static str> {
        self.findings.findings().iter().find(|f| f.path() == path).map(|f| f.code())
    }

    fn allows(&self, path: &str, was: Option<&Value>, now: Option<&Value>) -> bool {
        let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        let is_quote = path.starts_with("/source_refs/") && path.ends_with("/quote");
        let is_list = matches!(path, "/items" | "/source_refs");
        let is_miscased = |text: &str| text.eq_ignore_ascii_case("brief-01");
        let is_tag = path == "/call/op"
            || (path.ends_with("/source_id")
                && was.and_then(Value::as_str).is_some_and(is_miscased));
        match (self.code_at(path), was, now) {
            (Some(code), Some(tag), _) if is_tag && code != "unknown_field" => name(tag)
                .is_none_or(|tag| {
                    now.and_then(name).is_some_and(|name| letters(name).starts_with(&letters(tag)))
                }),
            (Some(_), Some(Value::String(was)), Some(Value::String(now))) if is_quote => {
                let is_blank = |c: char| c.is_whitespace() || c.is_control();
                !self.guards_quotes || was.chars().all(is_blank) || was.contains(now)
            }
            (Some(_), Some(Value::Array(was)), now) if is_list => now
                .and_then(Value::as_array)
                .is_some_and(|now| self.pairs(path, was, 0, now, was.len() > now.len())),
            (Some(_), ..) => true,
            (None, Some(Value::Object(was)), Some(Value::Object(now))) => was
                .keys()
                .chain(now.keys().filter(|key| !was.contains_key(*key)))
                .all(|key| self.allows(&child(path, key), was.get(key), now.get(key))),
            (None, Some(Value::Array(was)), Some(Value::Array(now))) => {
                let item = |at: usize, now| self.allows(&format!("{path}/{at}"), was.get(at), now);
                let sound = (0..was.len()).filter(|&at| !item(at, None));
                if sound.clone().count() == now.len() {
                    return sound.zip(now).all(|(at, now)| item(at, Some(now)));
                }
                (0..was.len().max(now.len())).all(|at| item(at, now.get(at)))
            }
            (None, Some(was), Some(now)) => same(was, now),
            (None, ..) => false,
        }
    }

    /// Whether `was[at..]` and `now` pair up, once items of the longer list are left out.
    fn pairs(&self, path: &str, was: &[Value], at: usize, now: &[Value], is_cut: bool) -> bool {
        let (Some(item), Some((first, rest))) = (was.get(at), now.split_first()) else {
            return if is_cut { now.is_empty() } else { at == was.len() };
        };
        let is_pair = self.allows(&format!("{path}/{at}"), Some(item), Some(first));
        (is_pair && self.pairs(path, was, at + 1, rest, is_cut))
            || match is_cut {
                true => self.pairs(path, was, at + 1, now, is_cut),
                false => self.pairs(path, was, at, rest, is_cut),
            }
    }
}

fn name(tag: &Value) -> Option<&str> {
    match tag {
        Value::Object(object) if object.len() == 1 => object.keys().next().map(String::as_str),
        _ => tag.as_str(),
    }
}

fn child(path: &str, key: &str) -> String {
    match key.contains(['~', '/']) {
        true => [path, "/", &key.replace('~', "~0").replace('/', "~1")].concat(),
        false => [path, "/", key].concat(),
    }
}

fn differences(path: &str, was: Option<&Value>, now: Option<&Value>) -> Vec<String> {
    match (was, now) {
        (Some(Value::Object(was)), Some(Value::Object(now))) => {
            let keys = was.keys().chain(now.keys().filter(|key| !was.contains_key(*key)));
            keys.flat_map(|k| differences(&child(path, k), was.get(k), now.get(k))).collect()
        }
        (Some(Value::Array(was)), Some(Value::Array(now))) if was.len() == now.len() => (0..was
            .len())
            .flat_map(|at| differences(&format!("{path}/{at}"), was.get(at), now.get(at)))
            .collect(),
        (Some(was), Some(now)) if same(was, now) => Vec::new(),
        _ => vec![path.into()],
    }
}

fn is_wrapped(attempt: &Value, valid: &Value) -> bool {
    let is_json = |inner: &Value| match inner {
        Value::String(text) => text.trim_start().starts_with(['{', '[']),
        _ => inner.is_object() || inner.is_array(),
    };
    attempt.as_object().is_none_or(|outer| {
        outer.keys().all(|key| valid.get(key).is_none()) && outer.values().any(is_json)
    })
}

/// `slips` are faults that random changes would seldom make.
fn run<C: Contract + std::fmt::Debug>(
    request: &Request<C>,
    valid: &Value,
    slips: &[(&str, Value)],
    choices: &mut Unstructured,
) -> Result<()> {
    let bound = choices.int_in_range(0..=4)?;
    let (mut repair, mut attempt) = (request.repair(bound), valid.clone());
    let (mut first, mut last, mut had_new_quote) = (None, None::<(Value, Rejection)>, false);
    for number in 1..=bound {
        if choices.arbitrary()? {
            attempt = valid.clone();
        }
        let (path, slip) = choices.choose(slips)?;
        if let (true, Some(slot)) = (choices.arbitrary()?, attempt.pointer_mut(path)) {
            *slot = slip.clone();
        }
        mutate(&mut attempt, choices)?;
        let is_broken = choices.ratio(1, 16)?;
        let text = serde_json::to_string(&attempt).unwrap() + if is_broken { "," } else { "" };
        let alone = request.check(&text).err();
        if alone.as_ref().is_some_and(Rejection::has_more) {
            return Ok(());
        }
        let stage = alone.as_ref().map(Rejection::stage);
        let is_readable = stage.is_none_or(|s| s >= Stage::Schema) && !is_wrapped(&attempt, valid);
        let allows = |guards_quotes| {
            let mut is_allowed = true;
            if let Some((was, findings)) = last.as_ref().filter(|_| is_readable) {
                // The slow rule's work is not the library's.
                allocation_counter::opt_out(|| {
                    let rule = Rule { findings, guards_quotes };
                    is_allowed = rule.allows("", Some(was), Some(&attempt));
                });
            }
            is_allowed
        };
        let expected = match stage {
            Some(stage) if !stage.is_retryable() => "refused",
            Some(_) if number == bound => "exhausted",
            // Quotes are judged once an attempt passes.
            _ if !allows(stage.is_none()) => "drifted",
            Some(_) => "retry",
            None => "checked",
        };

        let outcome = repair.submit(&text);
        assert_no_marker(&outcome);
        assert_eq!(repair.ledger().len(), number as usize);
        let actual = match &outcome {
            Attempt::Rejected(rejection) if rejection.stage() == Stage::Repair => {
                assert_clean(rejection);
                rejection.findings()[0].code()
            }
            Attempt::Rejected(_) => "refused",
            Attempt::Retry(_) => "retry",
            Attempt::Checked(_) => "checked",
        };
        // A quote that a faulty retry replaced is drift too, unless its item has gone since.
        let is_late = had_new_quote && (expected, actual) == ("checked", "drifted");
        assert!(actual == expected || is_late, "{actual}, not {expected}: {last:?} to {text}");

        if let Attempt::Checked(checked) = &outcome {
            let changed = match &first {
                Some(first) => differences("", Some(first), Some(&attempt)),
                None => Vec::from_iter((number > 1).then(String::new)),
            };
            let repaired = checked.repaired();
            assert_eq!((repaired.len(), repaired.is_empty()), (changed.len(), number == 1));
            assert!(changed.iter().all(|path| repaired.iter().any(|marked| marked == &**path)));
        }
        if actual != "retry" {
            break;
        }
        had_new_quote = is_readable && (had_new_quote || !allows(true));
        first = first.or((number == 1).then(|| attempt.clone())).filter(|_| is_readable);
        last = alone.filter(|_| is_readable).map(|findings| (attempt.clone(), findings));
    }
    assert_no_marker(&repair);
    assert!(matches!(repair.submit(valid), Attempt::Rejected(_)));
    Ok(())
}

type Slips = Vec<(&'static str, Value)>;

static INQUIRY_SLIPS: LazyLock<Slips> = LazyLock::new(|| {
    vec![
        ("/source_refs/2/quote", json!("acht Seiten ".repeat(30))),
        ("/source_refs/2/quote", json!("neun Seiten ".repeat(30))),
        ("/source_refs", json!(vec![&VALID_INQUIRY["source_refs"][0]; 9])),
    ]
});

static VALID_JOB: LazyLock<(Value, Slips)> = LazyLock::new(|| {
    let item = |id| json!({"id": id, "count": 1});
    let valid = json!({"call": {"op": "assign_ticket", "id": 1}, "items": [item(1), item(2)], "note": "hi"});
    let slips = vec![
        ("/call/op", json!("Assign")),
        ("/call/op", json!("del")),
        ("/call/op", json!("delete")),
        ("/items", json!([item(2)])),
        ("/items", json!([item(-1), item(1), item(3), item(2)])),
    ];
    (valid, slips)
});

fn choose_contract(choices: &mut Unstructured) -> Result<()> {
    match choices.arbitrary()? {
        true => run(&INQUIRY, &VALID_INQUIRY, &INQUIRY_SLIPS, choices),
        false => run(&JOB, &VALID_JOB.0, &VALID_JOB.1, choices),
    }
}

anteroom_fuzz::target!(fuzz);

fn fuzz(data: &[u8]) {
    // Running out of choices only ends the sequence.
    let _ = choose_contract(&mut Unstructured::new(data));
}
