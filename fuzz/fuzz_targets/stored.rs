//! A stored record that opens loses nothing when it is written back, and a changed one never stands
//! for another proposal, caller or source.
//!
//! The first byte chooses a sample. JSON after it is read as that kind of record. Anything else is
//! read as changes to the sample.

#![no_main]

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use anteroom::action::{Decision, Parked, PendingReview, Receipt};
use anteroom::audit::Audit;
use anteroom::evidence::Evidence;
use anteroom::testing::MARKER;
use anteroom::types::Int;
use anteroom::{Action, Checked, Cited, Fault, Findings, Request, Sources};
use anteroom_fuzz::{assert_no_marker, contract, mutate, same};
use libfuzzer_sys::arbitrary::Unstructured;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The action of the samples in `fixtures/stored`.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Refund {
    order: String,
    items: Cited<Int<1, 99>>,
}
contract!(Refund, "test");

#[derive(Serialize)]
struct Facts {
    revision: u8,
    exists: bool,
    is_small: bool,
}

impl Action for Refund {
    type Facts = Facts;
    type Principal = str;

    fn verify(&self, (): &(), _: &Facts, _: &mut Findings) {}

    fn authorize(&self, _: &str, _: &Facts, _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }
}

const FACTS: Facts = Facts { revision: 1, exists: true, is_small: false };
const NOW: u64 = 1_800_000_000;
const PROPOSAL: &str =
    r#"{"order":"secret-7","items":{"value":3,"source_id":"mail","quote":"two items"}}"#;

static REQUEST: LazyLock<Request<Refund>> = LazyLock::new(|| {
    let sources = Sources::new().user("mail", "Please refund two items of my secret order.");
    Request::for_operation("op-1", (), sources)
});

macro_rules! stored {
    ($name:literal) => {
        serde_json::from_str::<Value>(include_str!(concat!(
            "../../fixtures/stored/",
            $name,
            ".json"
        )))
        .unwrap()
    };
}

/// Tests a record, and says whether the library took it for the sample's own.
type Test = fn(&[u8]) -> Option<bool>;

static SAMPLES: LazyLock<Vec<(Value, Test)>> = LazyLock::new(|| {
    let scan =
        json!({"text": "1,5", "origin": "record", "locale": "de-CH", "written_on": "2027-01-14"});
    let pending = stored!("v2/pending-review");
    let samples: Vec<(Value, Test)> = vec![
        (json!({"review": pending, "sources": REQUEST.sources()}), parked),
        (json!({"scan": scan, "mail": {"text": "", "origin": "user"}}), sources),
        (pending, review),
        (stored!("v1/pending-review"), review),
        (stored!("v1/approved"), decision),
        (stored!("v2/approved"), decision),
        (stored!("v1/receipt"), receipt),
        (stored!("v2/receipt"), receipt),
        (stored!("v1/audit-blocked"), |json| open::<Audit>(json).map(|_| true)),
        (stored!("v2/pending-review-entered"), review),
        (stored!("v2/declined"), decision),
        (stored!("v2/receipt-declined"), receipt),
    ];
    for (at, (sample, test)) in samples.iter().enumerate() {
        assert_eq!(test(sample.to_string().as_bytes()), Some(at < 9), "sample {at}");
    }
    samples
});

/// Whether all that was stored is written back, apart from empty members. An audit record is a line
/// of a log, and may have the logger's members too.
fn keeps(stored: &Value, written: &Value, in_audit: bool) -> bool {
    let is_empty = |value: &Value| value.is_null() || *value == false || *value == json!([]);
    let in_audit = in_audit || written.get("duplicate_keys_checked").is_some();
    match (stored, written) {
        (Value::Object(stored), Value::Object(written)) => {
            stored.iter().all(|(key, value)| match written.get(key) {
                // A locale is written back in its standard spelling.
                Some(twin) => key == "locale" || keeps(value, twin, in_audit),
                None => in_audit || is_empty(value),
            })
        }
        (Value::Array(stored), Value::Array(written)) => {
            stored.len() == written.len()
                && stored.iter().zip(written).all(|(a, b)| keeps(a, b, in_audit))
        }
        // serde also reads a struct from a list, and a variant's name from a key.
        (Value::Array(_), Value::Object(_)) | (Value::Object(_), Value::String(_)) => true,
        // And a digest's letters in either case.
        (Value::String(a), Value::String(b)) if a.len() == 64 => a.eq_ignore_ascii_case(b),
        _ => same(stored, written),
    }
}

fn open<T: Serialize + DeserializeOwned>(json: &[u8]) -> Option<(T, Value)> {
    let record: T = serde_json::from_slice(json).ok()?;
    let written = serde_json::to_value(&record).unwrap();
    let reopened = T::deserialize(&written).unwrap();
    assert_eq!(serde_json::to_vec(&reopened).unwrap(), serde_json::to_vec(&record).unwrap());
    match anteroom::decode::<Value>(json) {
        Ok(stored) => assert!(keeps(&stored, &written, false), "{stored} became {written}"),
        Err(rejection) if rejection.findings()[0].code() == "duplicate_key" => {
            // A receipt's result and a logger's members are the application's own JSON.
            let path = rejection.findings()[0].path().to_string();
            let is_own = path.starts_with("/result/") || written.pointer(&path).is_none();
            assert!(is_own, "one of two values at {path} was dropped");
        }
        Err(_) => {}
    }
    Some((record, written))
}

fn checked() -> Checked<Refund> {
    REQUEST.check(PROPOSAL).unwrap()
}

fn assert_ours(subject: &Value) {
    let named = (&subject["contract"], &subject["version"], &subject["operation"]);
    assert_eq!(named, (&json!("test"), &json!(1), &json!("op-1")));
}

fn resumes(request: &Request<Refund>, review: &PendingReview) -> bool {
    let Ok(resumed) = request.resume(review) else { return false };
    assert_eq!(serde_json::to_string(resumed.proposal()).unwrap(), PROPOSAL);
    assert_eq!(review.operation(), "op-1");
    let is_flagged = resumed.flags().iter().any(|flag| flag.path() == "/items/value");
    assert!(is_flagged || !review.entered().is_empty(), "the flag is gone");
    // A rule's code is the application's own word, which logs may show.
    let flags = resumed.flags().iter();
    flags
        .filter(|flag| !flag.rule().is_some_and(|code| code.contains(MARKER)))
        .for_each(assert_no_marker);
    if let Ok(verified) = resumed.verify(FACTS) {
        let is_theirs = review.caller().is_none_or(|caller| caller == "stranger");
        assert_eq!(verified.authorize("stranger").is_ok(), is_theirs);
    }
    true
}

fn review(json: &[u8]) -> Option<bool> {
    open(json).map(|(review, _)| resumes(&REQUEST, &review))
}

fn parked(json: &[u8]) -> Option<bool> {
    let (Parked { review, sources }, written) = open(json)?;
    let is_resumed = resumes(&Request::for_operation("op-1", (), sources), &review);
    assert!(!is_resumed || written["sources"] == json!(REQUEST.sources()), "the sources moved");
    Some(is_resumed)
}

fn sources(json: &[u8]) -> Option<bool> {
    let (sources, written) = open::<Sources>(json)?;
    assert_no_marker(&sources);
    let texts = written.as_object().unwrap().iter();
    let rebuilt = texts
        .fold(Sources::new(), |all, (id, source)| all.user(id, source["text"].as_str().unwrap()));
    assert_eq!(sources.sha256(), rebuilt.sha256());
    Some(true)
}

fn decision(json: &[u8]) -> Option<bool> {
    static DECIDED: LazyLock<[Value; 2]> =
        LazyLock::new(|| [stored!("v1/approved"), stored!("v2/approved")]);
    let (decision, written) = open::<Decision>(json)?;
    let authorized = checked().verify(FACTS).unwrap().authorize("clerk").unwrap();
    let now = SystemTime::UNIX_EPOCH + Duration::from_secs(NOW);
    if authorized.approve(&decision, now).is_err() {
        return Some(false);
    }
    let (binding, approval) = (&written["binding"], &written["outcome"]["approved"]);
    assert_ours(&binding["subject"]);
    let has_digests = |sample: &Value| {
        [
            "/subject/proposal_digest",
            "/subject/owner",
            "/sources_digest",
            "/facts_digest",
            "/entered",
        ]
        .iter()
        .all(|path| binding.pointer(path) == sample["binding"].pointer(path))
    };
    assert!(DECIDED.iter().any(has_digests), "it approves something else");
    assert!(approval["expires_at"].as_u64().unwrap() > NOW);
    assert!(
        approval["acknowledged"].as_array().unwrap().contains(&json!(["/items/value", "differs"]))
    );
    Some(true)
}

fn receipt(json: &[u8]) -> Option<bool> {
    let (receipt, written) = open::<Receipt>(json)?;
    let other = REQUEST.check(&PROPOSAL.replace('3', "2")).unwrap();
    assert!(other.replay("clerk", Some(receipt.clone())).is_err(), "it answers another proposal");
    let Ok(replay) = checked().replay("clerk", Some(receipt.clone())) else { return Some(false) };
    assert_eq!(replay.unwrap().receipt, receipt);
    assert_ours(&written["subject"]);
    assert!(!receipt.is_declined() && receipt.caller().is_none_or(|caller| caller == "clerk"));
    Some(true)
}

anteroom_fuzz::target!(fuzz);

fn fuzz(data: &[u8]) {
    let Some((&which, rest)) = data.split_first() else { return };
    let (sample, test) = &SAMPLES[usize::from(which) % SAMPLES.len()];
    if rest.starts_with(b"{") {
        test(rest);
    } else {
        let mut record = sample.clone();
        let _ = mutate(&mut record, &mut Unstructured::new(rest));
        test(&serde_json::to_vec(&record).unwrap());
    }
}
