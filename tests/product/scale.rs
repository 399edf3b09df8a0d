//! Responses near the size limit, on which a quadratic check would seem to hang.

use anteroom::evidence::References;
use anteroom::types::Verbatim;
use anteroom::{Cited, Request, Sources};
use serde_json::{Value, json};

#[test]
fn a_long_verbatim_text_is_compared_with_many_quotes() {
    types! {
        struct Quote { source_id: String, quote: String }
        struct Excerpt { text: Verbatim<String>, quotes: Vec<Quote> }
    }
    contract!(
        Excerpt,
        fn references<'a>(&'a self, references: &mut References<'a>) {
            references.require("/text", &self.text);
            for (at, Quote { source_id, quote }) in self.quotes.iter().enumerate() {
                references.quote("/text", &format!("/quotes/{at}"), source_id, quote);
            }
        }
    );
    let text = "rye ".repeat(50_000) + "flour";
    let request = Request::<Excerpt>::new((), Sources::new().user("s", format!("Note: {text}")));
    let flags = |last: &str| {
        let quotes = std::iter::repeat_n("Note", 10_000).chain([last]);
        let quotes: Value = quotes.map(|quote| json!({"source_id": "s", "quote": quote})).collect();
        request.check(&json!({"text": text, "quotes": quotes})).unwrap().flags().len()
    };
    assert_eq!([flags(&text), flags("flour")], [0, 1]);
}

#[test]
fn each_item_of_a_long_list_can_be_asked_for_its_origin() {
    types! { struct Counts(Vec<Cited<u8>>); }
    contract!(Counts);
    let sources = Sources::new().user("0", "8 sacks").retrieved("1", "8 sacks");
    let item = |at: usize| json!({"value": 8, "source_id": (at % 2).to_string(), "quote": "8"});
    let checked = Request::<Counts>::new((), sources)
        .check(&Value::from_iter((0..20_000).map(item)))
        .unwrap();
    let is_from_user = |at: &usize| checked.evidence().is_from_user(&format!("/{at}"));
    assert!((0..20_000).filter(is_from_user).eq((0..20_000).step_by(2)));
}
