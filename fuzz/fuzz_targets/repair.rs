//! Over any sequence of attempts, the bound holds, and a valid value never changes.

#![no_main]

use anteroom::Stage;
use anteroom::repair::Attempt;
use anteroom_fuzz::{INQUIRY, assert_clean, assert_no_marker, mutate, pointers, same};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::Value;

/// Whether a scalar of the first attempt is one that no finding is about. An item of a list of the
/// wrong length may move, and with a wrong version nothing was judged, so neither counts.
fn was_valid(path: &str, faults: &[(String, &str)]) -> bool {
    let is_below = |holder: &str| path.starts_with(&format!("{holder}/"));
    faults.iter().all(|(fault, code)| {
        let is_in_wrapper = || {
            *code == "unknown_field" && is_below(parent(fault)) && is_wrapper(parent(fault), faults)
        };
        *code != "unsupported_version" && path != fault && !is_below(fault) && !is_in_wrapper()
    })
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// Whether half an object's members or more are at fault, so that what it holds under a stray key
/// counts as the answer. An inquiry has eight members, and a reference three.
fn is_wrapper(object: &str, faults: &[(String, &str)]) -> bool {
    let own =
        faults.iter().filter(|(fault, code)| parent(fault) == object && *code != "unknown_field");
    own.count() * 2 >= if object.is_empty() { 8 } else { 3 }
}

fn run(choices: &mut Unstructured) -> Result<()> {
    let valid: Value =
        serde_json::from_str(include_str!("../../fixtures/inquiry/review_required/valid.txt"))
            .unwrap();
    let bound = choices.int_in_range(0..=4)?;
    let (mut repair, mut attempt, mut first, mut is_over) =
        (INQUIRY.repair(bound), valid.clone(), None, false);
    for number in 1..=bound + 1 {
        if choices.arbitrary()? {
            attempt = valid.clone();
        }
        mutate(&mut attempt, choices)?;
        let outcome = repair.submit(&attempt.to_string());
        assert_no_marker((&outcome, &repair));
        assert!(repair.ledger().len() <= bound as usize);
        match outcome {
            Attempt::Rejected(rejection) => {
                assert_clean(&rejection);
                is_over = true;
            }
            Attempt::Retry(feedback) => {
                assert!(!is_over && number < bound && feedback.stage().is_retryable());
                let faults: Vec<_> =
                    feedback.findings().iter().map(|f| (f.path().to_string(), f.code())).collect();
                if feedback.stage() == Stage::Schema {
                    first.get_or_insert((attempt.clone(), faults));
                }
            }
            Attempt::Checked(checked) => {
                assert!(!is_over && number <= bound && INQUIRY.check(&attempt).is_ok());
                is_over = true;
                let Some((first, faults)) = &first else { continue };
                let now = checked.to_json();
                let length = |document: &Value| document["source_refs"].as_array().map(Vec::len);
                for path in pointers(first).iter().filter(|path| was_valid(path, faults)) {
                    // A reference moves when a faulty one goes, or a first one for a value comes.
                    let member = path.strip_prefix("/source_refs/").and_then(|p| p.split_once('/'));
                    let places = match member.filter(|_| length(first) != length(&now)) {
                        Some((_, name)) => {
                            (0..8).map(|n| format!("/source_refs/{n}/{name}")).collect()
                        }
                        None => vec![path.clone()],
                    };
                    let was = first.pointer(path).filter(|was| !was.is_object() && !was.is_array());
                    let is_kept = was.is_none_or(|was| {
                        places.iter().filter_map(|at| now.pointer(at)).any(|now| same(was, now))
                    });
                    assert!(is_kept, "{path} changed from {first} to {attempt}");
                }
            }
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Running out of choices only ends the sequence.
    let _ = run(&mut Unstructured::new(data));
});
