//! Small actions of many shapes, whose `verify` is a function that the test gives.

use std::collections::{BTreeMap, HashSet};

use anteroom::evidence::Evidence;
use anteroom::testing::{ActionKit, ActionSummary, Failure};
use anteroom::types::{Currency, Date, Identifier};
use anteroom::{Action, Cited, Contract, Fault, Findings, Found, Request, Sources};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

trait Field: Serialize + DeserializeOwned + JsonSchema + 'static {}
impl<T: Serialize + DeserializeOwned + JsonSchema + 'static> Field for T {}

#[derive(Serialize, Deserialize, JsonSchema)]
struct One<T> {
    it: T,
}

impl<T: Field> Contract for One<T> {
    const NAME: &str = "one";
    const VERSION: u32 = 1;
    type Context = fn(&T) -> bool;
}

/// A principal is the largest number that they may propose.
impl<T: Field> Action for One<T> {
    type Facts = Value;
    type Principal = u64;

    fn verify(&self, holds: &fn(&T) -> bool, _: &Value, findings: &mut Findings) {
        findings.require(holds(&self.it), "/it", "wrong", "expected another value");
    }

    fn authorize(&self, limit: &u64, _: &Value, _: &Evidence) -> Result<(), Fault> {
        match json!(self.it).as_u64() > Some(*limit) {
            true => Err(Fault::new("over_limit", "expected less")),
            false => Ok(()),
        }
    }
}

const MAIL: &str = "Ada Byron wants 8 copies of RE-41 and 3 maps by 15 January 2027.";

fn request<T: Field>(holds: fn(&T) -> bool) -> Request<One<T>> {
    Request::new(holds, Sources::new().user("mail", MAIL))
}

fn kit<T: Field>(it: Value, facts: Value, holds: fn(&T) -> bool) -> ActionKit<'static, One<T>> {
    ActionKit::new(&request(holds), json!({"it": it}), facts).allows(&u64::MAX)
}

fn cited(value: impl Into<Value>, quote: &str) -> Value {
    json!({"value": value.into(), "source_id": "mail", "quote": quote})
}

#[track_caller]
fn assert_unguarded(outcome: Result<ActionSummary, Failure>, path: &str) {
    let failure = outcome.unwrap_err();
    assert!(failure.test.starts_with(&format!("an unguarded value at {path}")), "{failure}");
}

#[test]
fn an_example_may_be_text_a_value_or_the_type() -> Result<(), Failure> {
    let (request, text) = (request::<u8>(|it| *it == 3), r#"{"it": 3}"#);
    let summary = ActionKit::new(&request, text, json!(3)).run()?;
    let (string, value, typed) = (String::from(text), json!({"it": 3}), One { it: 3 });
    assert_eq!(ActionKit::new(&request, &string, json!(3)).run()?, summary);
    assert_eq!(ActionKit::new(&request, text.as_bytes(), json!(3)).run()?, summary);
    assert_eq!(ActionKit::new(&request, &value, json!(3)).run()?, summary);
    assert_eq!(ActionKit::new(&request, &typed, json!(3)).run()?, summary);
    assert_eq!(ActionKit::new(&request, typed, json!(3)).run()?, summary);
    assert_eq!(
        ActionKit::new(&request, One { it: 4 }, json!(3)).run().unwrap_err().test,
        "the example"
    );
    Ok(())
}

#[test]
fn a_value_that_is_compared_with_its_source_is_guarded() -> Result<(), Failure> {
    let (eight, three) = (cited(8, "8 copies"), cited(3, "3 maps"));
    kit::<Found<String>>(json!("Ada Byron"), json!(null), |_| true).run()?;
    kit::<Found<f64>>(json!(8), json!(null), |_| true).run()?;
    kit::<Option<Found<u32>>>(json!(null), json!(3), |_| true).run()?;
    kit::<Option<Cited<i32>>>(eight.clone(), json!(null), |_| true).run()?;
    kit::<Vec<Cited<u8>>>(json!([eight, three]), json!([8, 3]), |_| true).run()?;
    kit::<Cited<Identifier>>(cited("RE-41", "of RE-41"), json!(null), |_| true).run()?;
    kit::<Cited<Date>>(cited("2027-01-15", "15 January 2027"), json!(null), |_| true).run()?;

    // Any text may stand beside a quote.
    let name = || cited("Ada Byron", "Ada Byron");
    assert_unguarded(kit::<Cited<String>>(name(), json!(null), |_| true).run(), "/it/value");
    kit::<Cited<String>>(name(), json!(null), |it| it.value == "Ada Byron").run().map(drop)
}

#[test]
fn another_spelling_of_one_value_is_no_change() -> Result<(), Failure> {
    kit::<Decimal>(json!("12.50"), json!(null), |it| *it == Decimal::new(125, 1)).run()?;
    kit::<Decimal>(json!("12"), json!(null), |it| *it == Decimal::new(12, 0)).run()?;
    kit::<f64>(json!(12.5), json!(null), |it| (it - 12.5).abs() < 0.01).run()?;
    let both = |it: &HashSet<String>| *it == HashSet::from(["a".into(), "b".into()]);
    kit(json!(["a", "b"]), json!(["a", "b"]), both).run()?;
    assert_unguarded(kit::<f64>(json!(12.5), json!(null), |it| it.floor() == 12.0).run(), "/it");
    Ok(())
}

#[test]
fn a_text_that_is_trimmed_split_or_matched_loosely_is_unguarded() {
    const MAIL: &str = "ada@example.org";
    let sloppy: [fn(&String) -> bool; 4] = [
        |it| it.trim() == MAIL,
        |it| it == MAIL || it == "*",
        |it| it == MAIL || it.starts_with("ada@example.org."),
        |it| it == MAIL || (it.starts_with("ada+") && it.ends_with("@example.org")),
    ];
    for holds in sloppy {
        assert_unguarded(kit(json!(MAIL), json!(null), holds).run(), "/it");
    }
    let either = |it: &Currency| ["EUR", "USD"].contains(&&*it.to_string());
    assert_unguarded(kit(json!("EUR"), json!(null), either).run(), "/it");
}

#[test]
fn a_choice_that_the_facts_offer_may_pass() -> Result<(), Failure> {
    let either = |it: &String| it == "M-7" || it == "M-8";
    kit(json!("M-7"), json!({"members": ["M-7", "M-8"]}), either).run()?;
    kit(json!("M-7"), json!({"members": {"M-7": true, "M-8": true}}), either).run()?;
    let named = json!({"members": ["M-7", "M-8"], "owner": "M-7"});
    assert_unguarded(kit(json!("M-7"), named, either).run(), "/it");

    let some = |it: &Vec<u8>| {
        let distinct: HashSet<_> = it.iter().collect();
        !it.is_empty() && distinct.len() == it.len() && it.iter().all(|n| [4, 5, 9].contains(n))
    };
    kit(json!([4, 5]), json!([4, 5, 9]), some).run()?;
    let repeats = |it: &Vec<u8>| !it.is_empty() && it.iter().all(|n| [4, 5, 9].contains(n));
    assert_unguarded(kit(json!([4, 5]), json!([4, 5, 9]), repeats).run(), "/it");
    Ok(())
}

#[test]
fn declared_leeway_covers_only_what_it_names() -> Result<(), Failure> {
    let sorted = |it: &Vec<u8>| matches!(it[..], [4, 5] | [5, 4]);
    assert_unguarded(kit(json!([4, 5]), json!([4, 5]), sorted).run(), "/it");
    kit(json!([4, 5]), json!([4, 5]), sorted).any_order("/it").run()?;

    let any_case = |it: &Value| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case("ada"));
    let name =
        |holds| kit::<String>(json!("Ada"), json!(null), holds).may_be("/it", any_case).run();
    name(|it| it.eq_ignore_ascii_case("ada"))?;
    assert_unguarded(name(|it| it.to_lowercase().starts_with("ada")), "/it");

    let two = || kit::<Vec<u8>>(json!([4, 5]), json!(null), |it| it.len() == 2);
    assert_unguarded(two().free("/it/0").run(), "/it/1");
    two().free("/it/*").run().map(drop)
}

#[test]
fn a_lower_limit_is_no_hole() {
    let kit = kit::<u32>(json!(500), json!(null), |_| true).free("/it");
    assert!(kit.denies(&100).run().unwrap_err().test.contains("lets in the denied \"100\""));
    let limited =
        || ActionKit::new(&request::<u32>(|_| true), One { it: 500 }, json!(null)).free("/it");
    limited().allows(&1_000).denies(&100).run().unwrap();
    limited().allows(&u64::MAX).denies_example(&100).run().unwrap();
}

#[test]
fn maps_tuples_and_recursive_types_are_searched() -> Result<(), Failure> {
    #[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    enum Tree {
        Leaf(u8),
        Pair(Box<Tree>, Box<Tree>),
    }
    let tree = || json!({"Pair": [{"Leaf": 1}, {"Leaf": 2}]});
    let exact = |it: &Tree| *it == Tree::Pair(Tree::Leaf(1).into(), Tree::Leaf(2).into());
    kit(tree(), json!(null), exact).run()?;
    let left = |it: &Tree| matches!(it, Tree::Pair(left, _) if **left == Tree::Leaf(1));
    assert_unguarded(kit(tree(), json!(null), left).run(), "/it/Pair/1");

    let map = |holds| kit::<BTreeMap<String, u8>>(json!({"rye": 2}), json!(null), holds).run();
    map(|it| it.len() == 1 && it.get("rye") == Some(&2))?;
    assert_unguarded(map(|it| it.get("rye") == Some(&2)), "/it/");
    assert_unguarded(map(|it| it.values().eq(&[2])), "/it/");
    Ok(())
}

#[test]
fn a_value_with_no_other_to_try_is_listed() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(try_from = "String")]
    struct Key(String);
    impl TryFrom<String> for Key {
        type Error = &'static str;
        fn try_from(key: String) -> Result<Self, &'static str> {
            ["open sesame", "swordfish"].contains(&&*key).then_some(Self(key)).ok_or("no key")
        }
    }
    let kit = || kit::<Key>(json!("swordfish"), json!(null), |_| true);
    assert_eq!(kit().run().unwrap().untried, ["/it"]);
    assert_unguarded(kit().with_hint("/it", proptest::strategy::Just("open sesame")).run(), "/it");
}
