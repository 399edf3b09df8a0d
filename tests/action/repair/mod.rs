//! The contracts and helpers that the tests of repair share.

mod attempts;
mod drift;
mod lists;
mod quotes;
mod size;
mod tags;
mod unreadable;

use anteroom::repair::Attempt;
use anteroom::types::{Int, List};
use anteroom::{Contract, Pointer, Request, Sources};
use serde_json::Value;

use crate::support::summary;

/// The last attempt's outcome. All before it must be asked to retry.
#[track_caller]
fn repair_with<C: Contract>(request: &Request<C>, attempts: &[Value]) -> String {
    let name = |path: &Pointer| if path == "" { "everything".into() } else { path.to_string() };
    let mut repair = request.repair(9);
    let (last, earlier) = attempts.split_last().unwrap();
    for attempt in earlier {
        assert!(matches!(repair.submit(attempt), Attempt::Retry(_)), "for {attempt}");
    }
    match repair.submit(last) {
        Attempt::Checked(checked) => format!(
            "changed {}",
            checked.repaired().iter().map(name).collect::<Vec<_>>().join(", ")
        )
        .trim()
        .into(),
        Attempt::Retry(_) => "retry".into(),
        Attempt::Rejected(rejection) => summary(&rejection),
    }
}

#[track_caller]
fn repairs<C: Contract<Context = ()>>(cases: &[(Value, &str)]) {
    let request = Request::<C>::new((), Sources::new().user("s", "eight pages, nine shops"));
    for (attempts, expected) in cases {
        assert_eq!(
            repair_with(&request, attempts.as_array().unwrap()),
            *expected,
            "for {attempts}"
        );
    }
}

types! {
    struct Order { a: Int<1, 9>, b: Int<1, 9>, #[serde(skip_serializing_if = "Option::is_none")] note: Option<String> }
    #[serde(tag = "op", rename_all = "snake_case")]
    enum Call { AssignTicket { id: u8, to: u8 }, Delete { id: u8 }, Unassign { id: u8, to: u8 }, Stop }
    #[serde(rename_all = "snake_case")]
    enum External { Assign { id: u8, to: u8 }, Delete { id: u8, to: u8 } }
    struct Basket { items: List<Int<1, 9>, 2, 3>, n: u8 }
}
contract!(Order);
contract!(Call);
contract!(External);
contract!(Basket);
