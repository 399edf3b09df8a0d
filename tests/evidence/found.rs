//! Values that the library finds itself: where they may sit in a contract, and what is known of them.

use std::collections::{BTreeMap, BTreeSet};

use anteroom::evidence::{Findable, Labelled, Origin, Query};
use anteroom::provider::Provider;
use anteroom::types::{Currency, Date, Identifier, Int, Time};
use anteroom::{Cited, Found, Row, Sources, schema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::finding::*;
use crate::support::Decodable;

#[test]
fn a_figure_is_found_whole_and_in_any_spelling() {
    judge::<Found<f64>>(json!([
        ["eighteen pages, 2.5 kg", [18, 2.5], [8, 2, 5]],
        ["1.250 pieces", [], [1250, 1.25]],
        ["de-DE>1.250 Stück", [1250], [1.25, 250]],
        ["A4 on 2027-01-15 at 19:30", [], [4, 15, 19, 2027]],
        ["8 to 10", [], [8, 9, 10]],
    ]));
    judge::<Found<Date>>(json!([["on 15. Januar 2027", ["2027-01-15"], ["2027-01-16"]]]));
    judge::<Found<Time>>(json!([["at 7:30 pm", ["19:30"], ["07:30"]]]));
    judge::<Found<Currency>>(json!([["ALL for 9 €", ["EUR"], ["USD", "ALL"]]]));
    assert_eq!(
        flags::<Found<u32>>("8 or so, and 12", json!(11)).concat(),
        "/v not_stated: no source states this value; the nearest are 12 and 8"
    );
}

#[test]
fn a_text_is_found_as_whole_tokens() {
    judge::<Found<String>>(json!([
        ["Ames  &\nBell Ltd", ["Ames & Bell", "Bell Ltd"], ["Ame", "ames", "Ames Bell", "", " "]],
        ["to jo.ames@example.org.", ["jo.ames@example.org"], ["ames@example.org"]],
    ]));
    let iban = "DE02 1203 0000 0000 2020 51";
    judge::<Found<Identifier<String>>>(json!([[iban, [iban.replace(' ', "")], ["DE021203"]]]));
}

#[test]
fn a_text_does_not_run_from_one_source_into_the_next() {
    let sources = || Sources::new().user("a", "Ames RE-").record("b", "41 Bell");
    let origins =
        |text| check::<Found<String>>(sources(), json!(text)).evidence().origins("/v").to_vec();
    assert_eq!(["Ames", "41 Bell"].map(origins), [[Origin::User], [Origin::Record]]);
    assert_eq!(["RE- 41", "RE- | 41", "|"].map(origins), [[], [], []]);
}

#[test]
fn a_type_of_ones_own_is_found_as_what_it_holds() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Sku(String);
    impl Findable for Sku {
        fn query(sku: Option<&Self>) -> Query {
            String::query(sku.map(|sku| &sku.0))
        }
    }
    judge::<Found<Option<Labelled<Sku, Number>>>>(json!([[
        "Invoice A-1, B-2",
        ["A-1"],
        ["B-2", null]
    ]]));
}

/// `wrap` puts a count into a `T`. Only the count that the source states may pass.
#[track_caller]
fn is_checked<T: Decodable>(path: &str, wrap: impl Fn(u32) -> Value) {
    assert_eq!(flags::<T>("8 pages, 9 forms", wrap(8)), [""; 0]);
    let flags = flags::<T>("8 pages, 9 forms", wrap(9));
    assert_eq!(flags, [format!(r#"{path} differs: the source states 8 as "pages""#)]);
}

type Count = Found<Labelled<u32, Pages>>;

#[test]
fn a_found_value_is_checked_wherever_it_sits() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    enum External {
        A(Count),
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(tag = "t")]
    enum Internal {
        A { n: Count },
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Untagged {
        A { n: Found<Labelled<u32, Guests>>, a: bool },
        B { n: Count },
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Flat {
        other: u32,
        #[serde(flatten)]
        inner: Holder<Count>,
    }
    #[derive(Clone, Serialize, Deserialize, JsonSchema)]
    #[serde(from = "Count", into = "Count")]
    struct Converted(u32);
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(from = "Count")]
    struct ReadOnly(u32);
    impl From<Count> for Converted {
        fn from(n: Count) -> Self {
            Self(**n)
        }
    }
    impl From<Count> for ReadOnly {
        fn from(n: Count) -> Self {
            Self(**n)
        }
    }
    impl From<Converted> for Count {
        fn from(n: Converted) -> Self {
            Found(n.0.into())
        }
    }

    is_checked::<Box<Count>>("/v", |n| json!(n));
    is_checked::<Option<Count>>("/v", |n| json!(n));
    is_checked::<(u32, Count)>("/v/1", |n| json!([n, n]));
    is_checked::<BTreeMap<String, Count>>("/v/a", |n| json!({"b": 8, "a": n}));
    is_checked::<BTreeSet<Count>>("/v/0", |n| json!([n]));
    is_checked::<External>("/v/A", |n| json!({"A": n}));
    is_checked::<Internal>("/v/n", |n| json!({"n": n, "t": "A"}));
    is_checked::<Untagged>("/v/n", |n| json!({"n": n}));
    is_checked::<Flat>("/v/v", |n| json!({"other": n, "v": n}));
    is_checked::<Converted>("/v", |n| json!(n));
    is_checked::<ReadOnly>("/v", |n| json!(n));
    judge::<Row<Holder<Count>>>(json!([["8 pages, 9 forms", [{"v": 8}], [{"v": 9}]]]));
    let flags = flags::<BTreeSet<Found<u32>>>("8 and 12", json!([12, 9, 8]));
    assert!(flags.len() == 1 && flags[0].starts_with("/v/1 "), "{flags:?}");
}

#[test]
fn a_found_key_of_a_map_is_checked() {
    judge::<BTreeMap<Found<String>, u32>>(json!([["tea", [{"tea": 1}], [{"pie": 1}]]]));
}

#[test]
fn a_label_is_checked_without_a_found_around_it() {
    is_checked::<Labelled<u32, Pages>>("/v", |n| json!(n));
    is_checked::<Vec<Option<Labelled<u32, Pages>>>>("/v/0", |n| json!([n]));
}

#[test]
fn a_member_that_is_left_out_counts_as_null() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Sparse {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        n: Found<Option<Labelled<u32, Pages>>>,
    }
    judge::<Sparse>(json!([["8 pages", [{"n": 8}], [{}]], ["8 forms", [{}], [{"n": 8}]]]));
}

#[test]
fn the_schema_is_that_of_the_plain_types() {
    macro_rules! contract {
        ($module:ident $count:ty, $text:ty, $due:ty, $row:ty) => {
            mod $module {
                use super::*;
                #[derive(Serialize, Deserialize, JsonSchema)]
                pub struct Order {
                    /// How many.
                    #[schemars(range(min = 1, max = 9))]
                    count: $count,
                    #[schemars(length(min = 2))]
                    name: $text,
                    due: $due,
                    rows: Vec<$row>,
                }
            }
        };
    }
    contract!(plain u32, String, Option<Date>, Holder<Int<1, 5>>);
    contract!(found Count, Found<String>, Found<Option<Labelled<Date, Due>>>, Row<Holder<Found<Int<1, 5>>>>);
    assert_eq!(schema::<found::Order>(), schema::<plain::Order>());
    for provider in [Provider::OpenAi, Provider::Anthropic, Provider::Gemini, Provider::Ollama] {
        assert_eq!(
            provider.schema::<found::Order>().unwrap(),
            provider.schema::<plain::Order>().unwrap()
        );
    }
    let order = |count| json!({"count": count, "name": "Jo", "due": null, "rows": [{"v": 2}]});
    let decoded = anteroom::decode::<found::Order>(order(8).to_string().as_bytes()).unwrap();
    assert_eq!(json!(decoded), order(8));
    assert!(anteroom::decode::<found::Order>(order(10).to_string().as_bytes()).is_err());
}

#[test]
fn a_value_knows_each_origin_that_states_it() {
    let sources = || {
        let sources = Sources::new().user("chat", "Write to jo@example.org, 8 pages");
        sources.record("book", "jo@example.org").retrieved("web", "eve@example.org, 8 forms")
    };
    let origins =
        |to| check::<Found<String>>(sources(), json!(to)).evidence().origins("/v").to_vec();
    assert!([Origin::User, Origin::Record].iter().all(|it| origins("jo@example.org").contains(it)));
    assert_eq!(origins("eve@example.org"), [Origin::Retrieved]);
    assert_eq!(origins("al@example.org"), []);
    assert_eq!(check::<Count>(sources(), json!(8)).evidence().origins("/v"), [Origin::User]);
    let cited = json!({"value": 8, "source_id": "web", "quote": "8 forms"});
    assert_eq!(check::<Cited<u32>>(sources(), cited).evidence().origins("/v"), [Origin::Retrieved]);
}

#[test]
fn a_value_lists_sixteen_places_of_each_origin() {
    let sources =
        Sources::new().user("a", "7 pens, ".repeat(40)).record("b", "7 pens, ".repeat(16));
    let checked = check::<Found<u8>>(sources, json!(7));
    let found = checked.evidence().found().iter();
    let listed = found.map(|it| (it.source_id(), it.locations().len(), it.has_more_locations()));
    assert_eq!(listed.collect::<Vec<_>>(), [("a", 16, true), ("b", 16, false)]);
}

#[test]
fn money_under_a_key_for_cents_counts_hundredths() {
    judge::<Found<Cents>>(json!([
        [r#"{"amount_cents": 2000}"#, [2000], [200_000]],
        [r#"{"priceInCents": "1999", "fee": 5}"#, [1999, 500], [199_900, 5]],
        ["csv>item,price (pence)\nTea,250", [250], [25_000]],
        [r#"{"dollars_and_cents": 12.5}"#, [1250], []],
    ]));
    judge::<Found<u32>>(json!([[r#"{"amount_cents": 2000}"#, [2000], [20]]]));
}

#[test]
fn an_amount_is_not_whole_where_cents_follow_it() {
    judge::<Found<Cents>>(json!([
        ["It costs $45 and 50 cents", [], [4500]],
        ["It costs $45\nand fifty cents", [], [4500]],
        ["It costs 45 dollars and\n50 cents", [], [4500]],
        ["It costs 45 dollars and 50 cents", [4550], [4500]],
        ["It costs $45 and 50 more for the box", [4500], []],
    ]));
}

#[test]
fn a_long_tag_is_read_alike_with_either_line_break() {
    for length in 110..125 {
        let text = format!("-<b \n{}\n>45", "x".repeat(length));
        let [plain, with_returns] = [text.clone(), text.replace('\n', "\r\n")]
            .map(|text| flags::<Found<i32>>(&text, json!(-45)));
        assert_eq!(plain, with_returns, "{length}");
    }
}
