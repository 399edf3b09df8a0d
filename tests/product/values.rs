//! `values` makes valid values from a type alone, reaches all of it, and shrinks.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Debug;
use std::net::IpAddr;
use std::num::NonZeroU8;

use anteroom::testing::{Kit, Values, values};
use anteroom::types::{Currency, Date, Int, List, Money, Text, Time};
use anteroom::{Cited, Found, Request, Row, Sources};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{TestError, TestRunner};
use serde_json::{Value, json};

use crate::support::{Decodable, seeded};

/// The values of a default run.
fn run<T: Decodable + Debug>(strategy: Values<T>) -> Vec<T> {
    first(256, strategy)
}

fn first<T: Decodable + Debug>(cases: u32, strategy: Values<T>) -> Vec<T> {
    let mut runner = TestRunner::new(seeded(cases));
    (0..cases).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// Asserts that a default run has each value at its path.
#[track_caller]
fn reaches<T: Decodable + Debug>(expected: &[(&str, Value)]) -> Vec<T> {
    let all = run(values::<T>());
    let json: Vec<Value> = all.iter().map(|one| json!(one)).collect();
    for (path, value) in expected {
        assert!(json.iter().any(|one| one.pointer(path) == Some(value)), "no {value} at {path}");
    }
    all
}

fn smallest<T: Decodable + Debug>(fails: impl Fn(&T) -> bool) -> Value {
    let test = |value| if fails(&value) { Err(TestCaseError::fail("")) } else { Ok(()) };
    match TestRunner::new(seeded(256)).run(&values::<T>(), test) {
        Err(TestError::Fail(_, value)) => json!(value),
        other => panic!("{other:?}"),
    }
}

/// A newtype that only its own function checks.
macro_rules! validated {
    ($name:ident($inner:ty) as $spelled:literal if $holds:expr) => {
        types! { #[serde(try_from = $spelled)] struct $name($inner); }
        impl TryFrom<$inner> for $name {
            type Error = &'static str;
            fn try_from(value: $inner) -> Result<Self, &'static str> {
                let holds: fn(&$inner) -> bool = $holds;
                holds(&value).then_some(Self(value)).ok_or("refused")
            }
        }
    };
}

#[test]
fn both_ends_of_every_bound_are_reached() {
    types! {
        struct Bounds {
            int: Int<-3, 1_000_000>,
            money: Option<Money<1, 99_999>>,
            wide: (u64, i64, NonZeroU8, char),
            text: Text<2, 5_000>,
            list: List<List<Text<0, 300>, 0, 200>, 1, 300>,
            #[schemars(range(min = 0.1, max = 0.7))] share: f32,
            #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 100, "multipleOf" = 5))] step: i32,
            #[schemars(length(min = 4, max = 40), regex(pattern = r"^[A-Z]{2}-\d+$"))] code: String,
            #[schemars(length(min = 1, max = 30))] set: BTreeSet<u8>,
        }
    }
    let all = reaches::<Bounds>(&[
        ("/int", json!(-3)),
        ("/int", json!(1_000_000)),
        ("/money", json!(null)),
        ("/money", json!(1)),
        ("/money", json!(99_999)),
        ("/wide/0", json!(u64::MAX)),
        ("/wide/1", json!(i64::MIN)),
        ("/wide/2", json!(1)),
        ("/share", json!(0.1_f32)),
        ("/share", json!(0.7_f32)),
        ("/step", json!(5)),
        ("/step", json!(95)),
    ]);
    let ends = |length: fn(&Bounds) -> usize| {
        (all.iter().map(length).min().unwrap(), all.iter().map(length).max().unwrap())
    };
    assert_eq!(ends(|one| one.text.chars().count()), (2, 5_000));
    assert_eq!(ends(|one| one.list.len()), (1, 300));
    assert_eq!(ends(|one| one.list.iter().map(|l| l.len()).max().unwrap()).1, 200);
    assert_eq!(ends(|one| one.code.len()), (4, 40));
    assert_eq!(ends(|one| one.set.len()), (1, 30));
}

#[test]
fn every_variant_of_every_representation_is_reached() {
    types! {
        enum External { Unit, New(u8), Pair(bool, bool), Named { inner: Option<Internal> } }
        #[serde(tag = "t")]
        enum Internal { A, B { deeper: Vec<Adjacent> } }
        #[serde(tag = "t", content = "c")]
        enum Adjacent { C, D(Untagged) }
        #[serde(untagged)]
        enum Untagged { Number(Int<1, 9>), Day(Date), Object { on: bool }, List([bool; 1]) }
        struct Flat {
            #[serde(flatten)] kind: Internal,
            #[serde(default, skip_serializing_if = "Option::is_none")] note: Option<bool>,
        }
        struct Open { id: u8, #[serde(flatten)] rest: BTreeMap<String, bool> }
    }
    let all =
        reaches::<External>(&[("", json!("Unit")), ("/New", json!(255)), ("/Pair/1", json!(true))]);
    let text = json!(all).to_string();
    for part in [
        r#""inner":null"#,
        r#""t":"A""#,
        r#""t":"C""#,
        r#""c":9"#,
        r#""c":"9999-12-31""#,
        r#""c":{"on":true}"#,
        r#""c":[false]"#,
    ] {
        assert!(text.contains(part), "no {part}");
    }
    reaches::<Flat>(&[("", json!({"t": "A"})), ("/t", json!("B")), ("/note", json!(true))]);
    assert!(run(values::<Open>()).iter().any(|open| open.rest.len() > 1));
}

#[test]
fn more_variants_than_chance_would_reach_are_all_reached() {
    types! {
        enum Six { A, B, C, D, E, F }
        enum Thirty { A(Six), B(Six), C(Six), D(Six), E(Six) }
    }
    #[derive(Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Many(#[schemars(extend("enum" = (0..200).collect::<Vec<_>>()))] u8);
    assert_eq!(run(values::<Many>()).iter().map(|many| many.0).collect::<BTreeSet<_>>().len(), 200);
    let spelled = run(values::<Thirty>()).into_iter().map(|one| format!("{one:?}"));
    assert_eq!(spelled.collect::<BTreeSet<_>>().len(), 30);
}

#[test]
fn maps_formats_and_foreign_types_need_no_hint() {
    types! {
        #[derive(Eq, PartialOrd, Ord)]
        enum Key { A, B }
        struct Maps {
            text: HashMap<String, u8>,
            number: BTreeMap<u8, ()>,
            bounded: BTreeMap<Int<1, 9>, bool>,
            named: BTreeMap<Key, bool>,
            day: BTreeMap<Date, bool>,
            id: BTreeMap<uuid::Uuid, bool>,
            keys: BTreeSet<Key>,
        }
        struct Foreign {
            id: uuid::Uuid,
            ip: IpAddr,
            socket: std::net::SocketAddr,
            wait: std::time::Duration,
            amount: rust_decimal::Decimal,
            chrono: (chrono::NaiveDate, chrono::NaiveTime, chrono::NaiveDateTime, chrono::DateTime<chrono::Utc>),
            #[schemars(with = "String")] day: time::Date,
            #[schemars(email)] mail: String,
            #[schemars(url)] link: String,
            cited: Cited<Date>,
            found: Row<(Found<Time>, Found<Currency>)>,
            any: Value,
            huge: (i128, u128, f32),
        }
    }
    let maps = json!(first(48, values::<Maps>()));
    for name in ["text", "number", "bounded", "named", "day", "id"] {
        let sizes = maps.as_array().unwrap().iter().map(|one| one[name].as_object().unwrap().len());
        assert!(sizes.max() >= Some(2), "for {name}");
    }
    let all = first(48, values::<Foreign>());
    assert!(all.iter().map(|one| one.amount).collect::<BTreeSet<_>>().len() > 15);
    assert!(all.iter().map(|one| one.day).collect::<BTreeSet<_>>().len() > 15);
}

#[test]
fn unusual_types_have_values_and_pass_the_kit() {
    validated!(Capitals(String) as "String" if |text| text.chars().all(|c| c.is_ascii_uppercase()));
    types! {
        struct Unit;
        enum Never {}
        #[serde(untagged)]
        enum Json { Null, Number(f64), Text(String), List(Vec<Json>), Map(BTreeMap<String, Json>) }
        struct Tree { left: Option<Box<Tree>>, right: Option<Box<Tree>>, tags: BTreeSet<bool> }
        enum Way { Left(u8), Right { to: char } }
        struct Flat { #[serde(flatten)] way: Way, #[serde(flatten)] tree: Tree }
        struct Odd {
            unit: Unit,
            never: Option<Never>,
            none: Vec<Never>,
            result: Result<[u8; 20], std::ops::Range<i8>>,
            constants: (anteroom::types::True, anteroom::types::Version<3>),
            #[schemars(extend("minLength" = 2, "maxLength" = 9))] capitals: Capitals,
            #[schemars(regex(pattern = r"\bv\d\.[^\s,]+"))] loose: String,
            #[schemars(inner(range(min = 3, max = 4)), length(equal = 2))] inner: Vec<u8>,
            #[schemars(extend("exclusiveMinimum" = 0, "maximum" = 1))] share: f64,
            #[schemars(extend("multipleOf" = 0.01), range(min = 0, max = 50))] price: f64,
            amount: Option<rust_decimal::Decimal>,
        }
    }
    fn passes<T: anteroom::Contract<Context = ()> + Debug>() -> Vec<T> {
        let (all, request) = (run(values::<T>()), Request::<T>::new((), Sources::new()));
        Kit::new(&request, &json!(all[0]).to_string()).with_cases(32).run().unwrap();
        all
    }
    contract!(Json);
    contract!(Flat);
    contract!(Odd);
    assert!(passes::<Json>().iter().any(|json| matches!(json, Json::Map(map) if map.len() > 1)));
    assert!(
        passes::<Flat>().iter().any(|flat| flat.way == Way::Left(255) && flat.tree.right.is_some())
    );
    let all = passes::<Odd>();
    assert!(
        all.iter().any(|odd| odd.capitals.0.len() == 9) && all.iter().any(|odd| odd.price == 50.0)
    );
}

types! {
    enum Expression { Sum(Box<Expression>, Box<Expression>), All(Vec<Expression>), Number(Int<0, 1000>) }
}

impl Expression {
    fn depth_and_most(&self) -> (usize, i64) {
        let inner = match self {
            Self::Number(n) => return (0, n.get()),
            Self::Sum(a, b) => vec![&**a, &**b],
            Self::All(all) => all.iter().collect(),
        };
        let each = inner.into_iter().map(Self::depth_and_most);
        each.fold((1, 0), |(depth, most), (d, m)| (depth.max(d + 1), most.max(m)))
    }
}

#[test]
fn recursion_goes_deep_and_ends() {
    let depths: BTreeSet<_> =
        run(values::<Expression>()).iter().map(|e| e.depth_and_most().0).collect();
    assert!(depths.is_superset(&(0..=5).collect()), "{depths:?}");
}

#[test]
fn a_failure_shrinks_to_its_cause() {
    types! { struct Order { note: Option<String>, lines: Vec<(Text<1, 50>, u32)>, rate: f64, day: Date } }
    assert_eq!(smallest::<Expression>(|e| e.depth_and_most().1 >= 417), json!({"Number": 417}));
    assert_eq!(
        smallest::<Order>(|order| order
            .lines
            .iter()
            .any(|(text, n)| text.chars().count() > 2 && *n > 70)),
        json!({"note": null, "lines": [["aaa", 71]], "rate": 0.0, "day": "0001-01-01"})
    );
    validated!(Even(u32) as "u32" if |n| n % 2 == 0);
    let even = smallest::<Even>(|even| even.0 > 100).as_u64().unwrap();
    assert!(even.is_multiple_of(2) && (102..1_000).contains(&even), "{even}");
}

#[test]
fn validators_that_accept_some_values_need_no_hint() {
    validated!(Mail(String) as "String" if |text| text.ends_with(".org") && text.contains('@'));
    validated!(Checked(u32) as "u32" if |n| n % 97 == 1);
    validated!(Span((Date, Date)) as "(Date, Date)" if |(from, to)| from < to);
    types! { #[serde(tag = "t")] enum All { None, Some { mail: Vec<Mail>, n: Option<Checked>, span: Span } } }
    let all = run(values::<All>());
    assert!(
        all.iter().any(|one| matches!(one, All::Some { mail, n: Some(_), .. } if mail.len() > 1))
    );
}

#[test]
fn a_validator_that_refuses_nearly_everything_is_named_and_takes_a_hint() {
    validated!(Sku(String) as "String" if |text| text.starts_with("SKU-"));
    types! {
        struct Line { sku: Option<Sku>, count: u8 }
        #[serde(tag = "t")]
        enum Order { Empty, Full { lines: Vec<Line> } }
    }
    let reason =
        |strategy| TestRunner::new(seeded(256)).run(&strategy, |_| Ok(())).unwrap_err().to_string();
    assert!(reason(values::<Order>()).contains(r#""/lines/*/sku" needs a hint"#));
    assert!(reason(values().with_hint("/lines/*/sku", "[a-z]")).contains("/lines/*/sku"));
    assert!(reason(values().with_hint("/line/*/sku", "SKU-1")).contains(r#"no "/line/*/sku""#));
    let text = json!(run(values::<Order>().with_hint("/lines/*/sku", "SKU-[0-9]"))).to_string();
    assert!(text.contains(r#""sku":"SKU-7""#) && text.contains(r#""sku":null"#));
}

#[test]
fn hinted_values_shrink() {
    types! { struct Line { count: u32, sku: String } }
    let lines =
        values::<Line>().with_hint("/count", 100..9_000).with_hint("/sku", "SKU-[0-9]{2,6}");
    let outcome = TestRunner::new(seeded(256)).run(&lines, |line| {
        proptest::prop_assert!(line.count < 417);
        Ok(())
    });
    let Err(TestError::Fail(_, smallest)) = outcome else { panic!("{outcome:?}") };
    assert_eq!(json!(smallest), json!({"count": 417, "sku": "SKU-00"}));
}
