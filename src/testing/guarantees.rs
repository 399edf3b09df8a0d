//! What must hold for any bytes at all.

use serde_json::Value;

use super::failure::{Failure, describe};
use crate::contract::{Checked, Contract, Request};
use crate::rejection::{Rejection, Stage};

/// Text to plant in inputs. It must never come out in `Display`, `Debug` or an audit record.
pub const MARKER: &str = "zq7marker";

/// Checks a fuzzer's input, and panics if a guarantee of the library does not hold for it.
///
/// The input is tried as it is, and with [`MARKER`] planted in one of its strings. Whatever passes
/// must get the same verdict as a parsed value, and have each location hold its quote. No log may hold
/// the marker.
///
/// ```
/// # use anteroom::{Request, Sources, inquiry::{Context, Inquiry}};
/// # let context = Context { inquiry_id: "DEMO-042".parse()?, received_on: "2026-11-09".parse()? };
/// # let (request, data) = (Request::<Inquiry>::new(context, Sources::new()), br#"{"a": 1}"#);
/// // fuzz_target!(|data: &[u8]| ...
/// anteroom::testing::fuzz(&request, data);
/// # Ok::<(), anteroom::Fault>(())
/// ```
///
/// # Panics
///
/// With the [`Failure`], which is how a fuzzer learns of it.
pub fn fuzz<C: Contract>(request: &Request<C>, data: &[u8]) {
    let openings: Vec<_> = memchr::memchr_iter(b'"', data).step_by(2).collect();
    let chosen = data.len().checked_rem(openings.len()).and_then(|which| openings.get(which));
    let planted = chosen
        .map(|at| data.split_at(at + 1))
        .map(|(head, tail)| [head, MARKER.as_bytes(), tail].concat());
    let result = [Some(data), planted.as_deref()]
        .into_iter()
        .flatten()
        .try_for_each(|input| hold(request, input));
    assert_eq!(result, Ok(()), "a guarantee does not hold");
}

pub(super) fn hold<C: Contract>(request: &Request<C>, input: &[u8]) -> Result<(), Failure> {
    hold_for(request, input, &request.check(input))
}

/// The same for an input that has been checked already.
pub(super) fn hold_for<C: Contract>(
    request: &Request<C>,
    input: &[u8],
    outcome: &Result<Checked<C>, Rejection>,
) -> Result<(), Failure> {
    let require = |holds: bool, guarantee: &str, actual: &dyn Fn() -> String| match holds {
        true => Ok(()),
        false => Err(Failure::new("a guarantee of the library", input, guarantee, actual())),
    };
    let log = log(outcome);
    require(!log.contains(MARKER), "logs hold no content", &|| log.clone())?;
    let checked = match outcome {
        Ok(checked) => checked,
        Err(rejection) => {
            return require(!rejection.findings().is_empty(), "a rejection has a finding", &|| {
                log.clone()
            });
        }
    };

    let sent = checked.to_json();
    let again = request.check(&sent);
    // Compact JSON can be longer than what was sent: 1e9 has more digits.
    let is_same = again.as_ref().map_or_else(
        |r| r.stage() == Stage::Input,
        |again| again.flags().len() == checked.flags().len(),
    );
    require(is_same, "the parsed value gets the same verdict", &|| describe(&again))?;
    for citation in checked.evidence().citations() {
        let source = request.sources().text(citation.source_id()).unwrap_or_default();
        let quote =
            sent.pointer(&format!("{}/quote", citation.holder().capped())).and_then(Value::as_str);
        let found =
            || citation.locations().iter().map(|location| source.get(location.bytes.clone()));
        let holds = found().all(|text| text.is_some())
            && (citation.is_folded()
                || citation.has_more_locations()
                || quote.is_none()
                || found().any(|text| text == quote));
        require(holds, "a location holds its quote", &|| format!("{:?}", citation.locations()))?;
    }
    Ok(())
}

fn log<C: Contract>(outcome: &Result<Checked<C>, Rejection>) -> String {
    match outcome {
        Ok(checked) => format!("{checked:?} {:?} {:?}", checked.audit(), checked.evidence()),
        Err(rejection) => format!("{rejection} {rejection:?} {:?}", rejection.audit()),
    }
}
