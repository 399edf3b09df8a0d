//! No wrapped value goes unchecked, however a contract reads and writes it.

use std::collections::BTreeMap;

use anteroom::evidence::Labelled;
use anteroom::{Cited, Found, Request, Row, Stage, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;

use crate::finding::*;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Line {
    item: Found<String>,
    price: Found<f64>,
}

const MENU: &str = "Tea  2.50\nCake  4.20";

fn inner<T: Serialize, S: Serializer>(
    wrapper: &impl std::ops::Deref<Target = T>,
    to: S,
) -> Result<S::Ok, S::Error> {
    (**wrapper).serialize(to)
}

fn wrap<'de, T: Deserialize<'de>, W: From<T>, D: Deserializer<'de>>(
    from: D,
) -> Result<W, D::Error> {
    T::deserialize(from).map(W::from)
}

#[test]
fn a_value_that_the_contract_wraps_itself_is_checked() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct With {
        #[serde(serialize_with = "inner", deserialize_with = "wrap::<u32, _, _>")]
        n: Found<u32>,
    }
    #[derive(Clone, Serialize, Deserialize, JsonSchema)]
    #[serde(from = "u32", into = "u32")]
    struct Converted(Found<Labelled<u32, Pages>>);
    impl From<u32> for Converted {
        fn from(n: u32) -> Self {
            Self(Found(Labelled::new(n)))
        }
    }
    impl From<Converted> for u32 {
        fn from(n: Converted) -> Self {
            *n.0.0
        }
    }
    assert_eq!(flags::<With>("8 pages", json!({"n": 8})), [""; 0]);
    assert!(flags::<With>("8 pages", json!({"n": 70})).concat().starts_with("/v/n not_stated"));
    assert_eq!(flags::<Converted>("8 pages, 9 forms", json!(8)), [""; 0]);
    assert_eq!(
        flags::<Converted>("8 pages, 9 forms", json!(9)),
        [r#"/v differs: the source states 8 as "pages""#]
    );
}

#[test]
fn a_member_keeps_its_row() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct OwnMember {
        item: Found<String>,
        #[serde(serialize_with = "inner")]
        price: Found<f64>,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(transparent)]
    struct OwnRow(#[serde(serialize_with = "inner")] Row<Line>);
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Nested {
        item: Found<String>,
        price: Row<Found<f64>>,
    }
    let cases =
        || json!([[MENU, [{"item": "Tea", "price": 2.5}], [{"item": "Tea", "price": 4.2}]]]);
    judge::<Row<OwnMember>>(cases());
    judge::<OwnRow>(cases());
    judge::<Row<Nested>>(cases());
    judge::<Vec<Row<BTreeMap<Found<String>, Found<f64>>>>>(
        json!([[MENU, [[{"Tea": 2.5}, {"Cake": 4.2}]], [[{"Tea": 4.2}]]]]),
    );
}

#[test]
fn an_inner_row_stands_inside_its_outer_one() {
    let orders = r#"[{"id":"A1","lines":[{"item":"Tea","price":3},{"item":"Pie","price":4}]},
                     {"id":"B2","lines":[{"item":"Cake","price":5}]}]"#;
    let line = |item, price| json!({"item": item, "price": price});
    let (tea, pie, cake) = (line("Tea", 3), line("Pie", 4), line("Cake", 5));
    judge::<Vec<Row<(Found<String>, Table<Line>)>>>(json!([[
        orders,
        [[["A1", [tea, pie]], ["B2", [cake]]]],
        [[["A1", [cake]]], [["A1", [tea]]], [["B2", [tea, pie]]]]
    ]]));
}

#[test]
fn a_table_that_is_written_as_a_list_is_still_whole() {
    fn as_list<S: Serializer>(lines: &Table<Line>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(lines)
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(transparent)]
    struct Own(#[serde(serialize_with = "as_list")] Table<Line>);
    let (tea, cake) = (json!({"item": "Tea", "price": 2.5}), json!({"item": "Cake", "price": 4.2}));
    judge::<Own>(json!([[MENU, [[tea, cake]], [[tea], []]]]));
}

#[test]
fn a_row_that_is_neither_read_nor_written_as_one_is_refused() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Hidden(
        #[serde(serialize_with = "inner", deserialize_with = "wrap::<Line, _, _>")] Row<Line>,
    );
    let request = Request::<Holder<Hidden>>::new((), sources(MENU));
    let rejection = request.check(r#"{"v": {"item": "Tea", "price": 4.2}}"#).err().unwrap();
    assert_eq!(rejection.stage(), Stage::Source);
    assert!(rejection.findings()[0].message().contains("as a `Row`"));
}

#[test]
fn a_null_outside_its_wrapper_is_checked() {
    type Count = Labelled<u32, Pages>;
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(tag = "t")]
    enum Tagged {
        A { n: Option<Found<Count>> },
        B { n: Option<u32> },
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        n: Option<Count>,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Flat {
        #[serde(flatten)]
        inner: Holder<Option<Count>>,
        next: Option<Box<Flat>>,
    }
    let cases = |none: serde_json::Value| json!([["8 pages", [], [none]], ["8 forms", [none], []]]);
    judge::<Option<Found<Count>>>(cases(json!(null)));
    judge::<Option<Cited<Count>>>(cases(json!(null)));
    judge::<Vec<Option<Count>>>(cases(json!([null])));
    judge::<BTreeMap<String, Option<Count>>>(cases(json!({"a": null})));
    judge::<Sparse>(cases(json!({})));
    judge::<Flat>(cases(json!({"v": null, "next": {"v": null, "next": null}})));
    judge::<Tagged>(cases(json!({"t": "A", "n": null})));
    judge::<Tagged>(json!([["8 pages", [{"t": "B", "n": null}], []]]));
    assert_eq!(flags::<Found<Option<Count>>>("8 pages", json!(null)).len(), 1);

    let text = "| Item | Tax |\n| Tea | 0.20 |\n| Book | |";
    let (right, wrong) = (json!([[["Tea", 0.2], ["Book", null]]]), json!([[["Tea", null]]]));
    judge::<Vec<Row<(Found<String>, Option<Labelled<f64, RowTax>>)>>>(json!([[
        text, right, wrong
    ]]));
}
