//! Small actions of many shapes, whose `verify` is a function that the test gives.

use std::collections::{BTreeMap, HashSet};

use anteroom::evidence::Evidence;
use anteroom::testing::{ActionKit, ActionSummary, Failure};
use anteroom::types::{Currency, Date, Identifier};
use anteroom::{Action, Cited, Contract, Fault, Findings, Found, Request, Row, Sources};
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
fn a_source_guards_no_value() -> Result<(), Failure> {
    let (eight, three) = (cited(8, "8 copies"), cited(3, "3 maps"));
    for outcome in [
        kit::<Found<String>>(json!("Ada Byron"), json!(null), |_| true).run(),
        kit::<Found<f64>>(json!(8), json!(null), |_| true).run(),
        kit::<Found<u8>>(json!(8), json!(null), |_| true).within("/it", 1..=90).run(),
        kit::<Option<Found<u32>>>(json!(null), json!(3), |_| true).run(),
        kit::<Option<Cited<i32>>>(eight.clone(), json!(null), |_| true).run(),
        kit::<Vec<Cited<u8>>>(json!([eight, three]), json!([8, 3]), |_| true).run(),
        kit::<Cited<Identifier>>(cited("RE-41", "of RE-41"), json!(null), |_| true).run(),
        kit::<Cited<Date>>(cited("2027-01-15", "15 January 2027"), json!(null), |_| true).run(),
        kit::<Cited<String>>(cited("Ada Byron", "Ada Byron"), json!(null), |_| true).run(),
    ] {
        assert_unguarded(outcome, "/it");
    }

    // Another quote is no other value, and a value that cannot change may come from anywhere.
    kit::<Cited<u8>>(cited(8, "8 copies"), json!(null), |it| it.value == 8).run()?;
    kit::<Found<u8>>(json!(8), json!(null), |it| **it == 8).run().map(drop)
}

#[test]
fn another_spelling_of_one_value_is_no_change() -> Result<(), Failure> {
    kit::<Decimal>(json!("12.50"), json!(null), |it| *it == Decimal::new(125, 1)).run()?;
    kit::<Decimal>(json!("12"), json!(null), |it| *it == Decimal::new(12, 0)).run()?;
    kit::<f64>(json!(12.5), json!(null), |it| (it - 12.5).abs() < 0.01).run()?;
    let both = |it: &HashSet<String>| *it == HashSet::from(["a".into(), "b".into()]);
    kit(json!(["a", "b"]), json!(["a", "b"]), both).run()?;
    assert_unguarded(kit::<f64>(json!(12.5), json!(null), |it| it.floor() == 12.0).run(), "/it");
    assert_unguarded(
        kit::<f64>(json!(0.001), json!(null), |it| (0.0..=0.001).contains(it)).run(),
        "/it",
    );
    let version = |it: &String| it == "1.1" || it == "1.10";
    assert_unguarded(kit(json!("1.1"), json!(null), version).run(), "/it");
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
fn a_failure_names_the_declaration_that_allows_its_change() -> Result<(), Failure> {
    #[track_caller]
    fn assert_names<T: Field>(kit: ActionKit<One<T>>, declaration: &str) {
        let failure = kit.run().unwrap_err();
        assert!(failure.expected.contains(&format!("`{declaration}`")), "{failure}");
    }
    // The facts offer both, and that allows nothing.
    let member =
        || kit::<String>(json!("M-7"), json!(["M-7", "M-8"]), |it| it == "M-7" || it == "M-8");
    assert_names(member(), r#".may_be("/it", |value| *value == json!("M-8"))"#);
    member().may_be("/it", |value| *value == json!("M-8")).run()?;

    let days = || kit::<u8>(json!(14), json!(null), |it| matches!(it, 14 | 15));
    assert_names(days(), r#".within("/it", 14..=15)"#);
    let wider = kit::<u8>(json!(14), json!(null), |it| matches!(it, 10..=15));
    assert_names(wider.within("/it", 10..=14), r#".within("/it", 10..=15)"#);
    days().within("/it", 14..=15).run()?;

    let pair = |holds| kit::<Vec<u8>>(json!([4, 5]), json!(null), holds);
    assert_names(pair(|it| matches!(it[..], [4, 5] | [5, 4])), r#".any_order("/it")"#);
    assert_names(pair(|it| matches!(it[..], [4, 5] | [4])), r#".length("/it", 1..=2)"#);
    pair(|it| matches!(it[..], [4, 5] | [4])).length("/it", 1..=2).run().map(drop)
}

#[test]
fn rows_are_judged_as_if_a_source_had_them() -> Result<(), Failure> {
    type Lines = Vec<Row<(Found<String>, Found<u8>)>>;
    let kit = |holds: fn(&Lines) -> bool| {
        let request =
            Request::<One<Lines>>::new(holds, Sources::new().user("order", "Tea  3\nCake  5"));
        let kit = ActionKit::new(&request, json!({"it": [["Tea", 3], ["Cake", 5]]}), json!(null));
        kit.allows(&u64::MAX).free("/it/*/0").within("/it/*/1", 1..=9).length("/it", 1..=3)
    };
    let sound =
        |it: &Lines| (1..=3).contains(&it.len()) && it.iter().all(|row| (1..=9).contains(&*row.1));
    kit(sound).any_origin("/it").run()?;
    assert!(kit(sound).run().unwrap_err().test.starts_with("an ignored origin at /it/0/0"));
    let any_count = kit(|it| (1..=3).contains(&it.len()));
    assert_unguarded(any_count.any_origin("/it").run(), "/it/0/1");
    Ok(())
}

#[test]
fn another_variant_passes_only_with_what_is_declared_in_it() -> Result<(), Failure> {
    #[derive(Serialize, Deserialize, JsonSchema)]
    enum Pay {
        Cash,
        Card { last: u16 },
        Voucher { cents: u16 },
    }
    let pay = |holds| kit::<Pay>(json!({"Card": {"last": 4242}}), json!(null), holds);
    let sound = |it: &Pay| matches!(it, Pay::Card { last: 4242 } | Pay::Voucher { cents: ..=500 });
    assert_unguarded(pay(sound).run(), "/it/Voucher/cents");
    let declared = |holds| pay(holds).within("/it/Voucher/cents", 0..=500).run();
    declared(sound)?;
    let too_much =
        |it: &Pay| matches!(it, Pay::Card { last: 4242 } | Pay::Voucher { cents: ..=501 });
    assert_unguarded(declared(too_much), "/it/Voucher/cents");
    assert_unguarded(declared(|it| matches!(it, Pay::Card { last: 4242 } | Pay::Cash)), "/it");
    Ok(())
}

#[test]
fn a_declared_length_or_order_allows_no_other_item() -> Result<(), Failure> {
    let list = |holds| kit::<Vec<u8>>(json!([4, 5]), json!(null), holds).length("/it", 1..=6);
    list(|it| (1..=6).contains(&it.len()) && it.iter().all(|n| [4, 5].contains(n))).run()?;
    let sloppy: [fn(&Vec<u8>) -> bool; 3] = [
        |it| (1..=7).contains(&it.len()) && it.iter().all(|n| [4, 5].contains(n)),
        |it| (0..=6).contains(&it.len()) && it.iter().all(|n| [4, 5].contains(n)),
        |it| (1..=6).contains(&it.len()) && it.iter().take(2).all(|n| [4, 5].contains(n)),
    ];
    sloppy.into_iter().for_each(|holds| assert_unguarded(list(holds).run(), "/it"));

    let noted = |holds| {
        let kit = kit::<Vec<(u8, bool)>>(json!([[4, true], [5, true]]), json!(null), holds);
        kit.any_order("/it").free("/it/*/1").run()
    };
    noted(|it| matches!(it[..], [(4, _), (5, _)] | [(5, _), (4, _)]))?;
    assert_unguarded(noted(|it| matches!(it[..], [(4 | 5, _), (4 | 5, _)])), "/it");
    Ok(())
}

#[test]
fn a_declaration_covers_only_what_it_names() -> Result<(), Failure> {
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
fn a_principal_with_a_lower_limit_must_be_declared() {
    let limited =
        || ActionKit::new(&request::<u32>(|_| true), One { it: 500 }, json!(null)).free("/it");
    let failure = limited().allows(&1_000).denies(&100).run().unwrap_err();
    assert!(failure.test.contains("lets in the denied \"100\""), "{failure}");
    assert!(failure.expected.contains("denies_example"), "{failure}");
    limited().allows(&1_000).denies_example(&100).run().unwrap();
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
