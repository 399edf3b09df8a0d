//! Structure-aware fuzzing reaches a contract's rules.

use anteroom::testing::values;
use anteroom::types::{Int, List};
use anteroom::{Cited, Findings, Request, Sources};

#[path = "../support/shares.rs"]
mod shares;

use crate::support::{inquiry, valid_inquiry};

#[test]
fn the_share_of_inputs_past_schema() {
    let (bytes, choices) = shares::shares(&inquiry(), &valid_inquiry().to_string());
    assert!(bytes < 25.0 && choices > 99.0, "{bytes}, {choices}");
}

#[test]
fn any_bytes_give_one_response_whose_quotes_are_real() {
    types! { struct Brief { pages: List<Cited<Int<1, 200>>, 1, 3> } }
    contract!(Brief);
    let sources = Sources::new().user("a", " Größe:\n acht Seiten \n").retrieved("b", "9 pages");
    let (request, values) = (Request::<Brief>::new((), sources), values());
    for data in (0..=255_u8).map(|n| (0..n).map(|at| at.wrapping_mul(n)).collect::<Vec<_>>()) {
        let response = values.response(&request, &data);
        assert!(request.check(&response).is_ok(), "{response}");
        assert_eq!(values.response(&request, &data), response);
        values.fuzz(&request, &data);
    }
}

#[test]
#[should_panic = "divide by zero"]
fn a_panic_deep_in_a_rule_is_reached() {
    types! { enum Split { None, Among { cents: u32, people: Vec<bool> } } }
    contract!(
        Split,
        fn rules(&self, (): &(), _: &mut Findings) {
            if let Self::Among { cents, people } = self {
                std::hint::black_box(*cents as usize / people.len());
            }
        }
    );
    let request = Request::<Split>::new((), Sources::new());
    (0..64).for_each(|length| values().fuzz(&request, &vec![length; length.into()]));
}
