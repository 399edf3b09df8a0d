//! Facts are the same exactly when their values are.

use std::collections::{HashMap, HashSet};
use std::marker::PhantomData;

use anteroom::Digest;
use serde::{Serialize, Serializer};

use super::*;

#[derive(Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "", rename = "Over")]
struct Over<F>(PhantomData<F>);

impl<F: 'static> anteroom::Contract for Over<F> {
    const NAME: &str = "over";
    const VERSION: u32 = 1;
    type Context = ();
}

impl<F: Serialize + 'static> Action for Over<F> {
    type Facts = F;
    type Principal = ();
    fn verify(&self, (): &(), _: &F, _: &mut Findings) {}
    fn authorize(&self, (): &(), _: &F, _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }
}

fn verified<F: Serialize + 'static>(
    facts: F,
) -> Result<anteroom::action::Verified<Over<F>>, Rejection> {
    Request::new((), Sources::new()).with_operation("op").check("null")?.verify(facts)
}

fn digest<F: Serialize + 'static>(facts: F) -> Digest {
    verified(facts).unwrap().audit().facts_digest.unwrap()
}

#[test]
fn the_order_of_hashed_collections_does_not_matter() {
    let facts = || {
        (
            (0..50).collect::<HashSet<u8>>(),
            (0..50).map(|n| ((n, n), n)).collect::<HashMap<(u8, u8), u8>>(),
        )
    };
    assert_eq!(digest(facts()), digest(facts()));
}

#[test]
fn values_that_json_would_confuse_differ() {
    #[derive(Serialize)]
    enum State {
        A,
        B,
        C(u8),
        D(u8),
        E(u8, u8),
        F { n: u8 },
        G { n: u8 },
    }
    use State::*;
    let all = [
        digest(vec![1, 2]),
        digest(vec![2, 1]),
        digest(vec![vec![1, 2]]),
        digest(("a", "bc")),
        digest(("ab", "c")),
        digest(1),
        digest("1"),
        digest(1.0),
        digest(f64::NAN),
        digest(true),
        digest(false),
        digest(None::<u8>),
        digest(Some(None::<u8>)),
        digest(A),
        digest(B),
        digest(C(1)),
        digest(C(2)),
        digest(D(1)),
        digest(E(1, 2)),
        digest(F { n: 1 }),
        digest(G { n: 1 }),
        digest(F { n: 2 }),
        digest(HashMap::from([(1, 2), (3, 4)])),
        digest(HashMap::from([(1, 4), (3, 2)])),
    ];
    assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
}

#[test]
fn facts_that_cannot_be_serialized_are_refused() {
    struct Broken;
    impl Serialize for Broken {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("no"))
        }
    }
    assert_eq!(crate::support::outcome(verified(Broken)), "reference: unreadable_facts");
}

#[test]
fn a_permit_holds_the_facts_that_were_read_under_the_lock() {
    #[derive(Serialize)]
    struct Row(u8, #[serde(skip)] &'static str);
    let authorized = verified(Row(1, "first read")).unwrap().authorize(&()).unwrap();
    let decision = authorized.pending_review().approve("reviewer", &[], at(9));
    let approved = authorized.approve(&decision.unwrap(), at(1)).unwrap();
    let Ok(Begin::Execute(permit)) = approved.begin(None, Row(1, "locked"), at(2)) else {
        panic!()
    };
    assert_eq!(permit.facts().1, "locked");
}

#[test]
fn review_is_the_default() {
    assert!(matches!(verified(()).unwrap().authorize(&()).unwrap().route(), Route::Review(_)));
}
