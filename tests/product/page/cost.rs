//! The size, memory and work of a page grow with its input.

use super::*;

/// `inner` below 60 keys of 1,000 characters.
fn buried(inner: Value) -> Value {
    (0..60).fold(inner, |inner, _| json!({"k".repeat(1_000): inner}))
}

#[test]
fn many_values_far_down_give_a_page_of_proportionate_size_that_shows_them_all() {
    let by_key = buried(json!([vec![0; 25_000], ["the last"]]));
    let html = notes("s", &[], by_key.clone());
    assert!(html.len() < 6 * by_key.to_string().len(), "{}", html.len());
    assert!(html.contains("only in the JSON below") && html.contains("the last"));
}

#[test]
fn many_quotes_with_many_places_below_long_keys_each_keep_a_short_row() {
    types! {
        #[serde(rename_all = "lowercase")]
        enum Nest { Map(BTreeMap<String, Nest>), List(Vec<Cited<u8>>) }
    }
    contract!(Nest);
    let list = json!({"list": vec![json!({"value": 7, "source_id": "s", "quote": "8"}); 3_000]});
    let nest = (0..25).fold(list, |inner, _| json!({"map": {"<".repeat(300): inner}}));
    let source = format!("{} 8 ", "\u{202e}".repeat(80)).repeat(20);
    let checked = Request::<Nest>::new((), Sources::new().user("s", source)).check(&nest).unwrap();
    let html = Page::review(&checked).document();
    assert!(html.len() < 25 * nest.to_string().len(), "{}", html.len());
    assert_eq!(html.matches("class=\"row flagged\"").count(), 3_000);
    assert!(html.contains("#3000<"));
}

#[test]
fn blank_space_after_a_source_is_not_read_again_for_each_quote() {
    let cited = vec![json!({"value": "word", "source_id": "s", "quote": "word"}); 2_000];
    let source = "word".to_owned() + &" ".repeat(4 << 20);
    let request = Request::<Notes>::new((), Sources::new().user("s", source));
    let checked = request.check(&json!({"cited": cited, "by_key": {}, "price": null})).unwrap();
    assert_eq!(Page::review(&checked).document().matches("<mark>word").count(), 2_000);
}

#[test]
fn a_sources_fingerprint_is_taken_without_a_copy_of_it() {
    let sources = Sources::new().user("s", "a \"line\"\n".repeat(100_000));
    let used = allocation_counter::measure(|| drop(sources.sha256().to_string()));
    assert!(used.bytes_max < 10_000, "{}", used.bytes_max);
}

/// The most bytes that the page of a checked response takes at one time.
fn peak<C: anteroom::Contract<Context = ()>>(sources: Sources, response: &Value) -> u64 {
    let checked = Request::<C>::new((), sources).check(response).unwrap();
    allocation_counter::measure(|| drop(Page::review(&checked).document())).bytes_max
}

#[test]
fn the_page_of_a_table_takes_at_most_200_bytes_for_each_byte_of_input() {
    types! {
        struct Tuple(Found<String>, Found<u32>, Found<u32>);
        struct Tuples(Vec<Row<Tuple>>);
        struct Loose(Vec<Item>);
    }
    contract!(Tuples);
    contract!(Loose);
    let name = |n: usize| {
        String::from_iter([n, n / 26, n / 676, 0, 0].map(|it| char::from(b'a' + (it % 26) as u8)))
    };
    let rows = || (0..1_800).map(|n| (name(n), 1 + n % 9, 10 + n % 80));
    let text: String =
        rows().map(|(name, count, price)| format!("{name}  {count}  {price}\n")).collect();
    let sources = || Sources::new().user("s", &text);
    let (tuples, loose) =
        (json!(Vec::from_iter(rows())), Value::from_iter(rows().map(|(a, b, c)| item(&a, b, c))));
    for (used, response) in
        [(peak::<Tuples>(sources(), &tuples), tuples), (peak::<Loose>(sources(), &loose), loose)]
    {
        let input = text.len() + response.to_string().len();
        assert!(used <= 200 * input as u64, "{used} for {input}");
    }
}

#[cfg(debug_assertions)]
#[test]
fn a_value_that_stands_in_every_source_is_not_followed_through_them_for_each_of_its_copies() {
    types! { struct Counts(Vec<Found<u8>>); }
    contract!(Counts);
    let work = |count: usize| {
        let sources =
            (0..count).fold(Sources::new(), |all, n| all.retrieved(n.to_string(), "8 pages"));
        let checked = Request::<Counts>::new((), sources).check(&json!(vec![8; count])).unwrap();
        let before = anteroom::steps();
        let used = allocation_counter::measure(|| drop(Page::review(&checked).document()));
        [anteroom::steps() - before, used.count_total, used.bytes_total]
    };
    let (small, large) = (work(50), work(500));
    assert!(
        small.iter().zip(large).all(|(small, large)| large <= 13 * small),
        "{small:?} {large:?}"
    );
}
