use std::path::Path;

use super::*;

/// A desk on a free port. Dropping it stops it.
pub struct Running {
    pub url: String,
    _runtime: tokio::runtime::Runtime,
}

pub fn start(folder: &Path) -> Running {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let desk = runtime.block_on(Desk::open(&folder.join("desk.sqlite"))).unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    runtime.spawn(axum::serve(listener, app(desk)).into_future());
    Running { url, _runtime: runtime }
}

pub fn agent() -> ureq::Agent {
    ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(None)
        .build()
        .new_agent()
}

const NINE: &str = "/enquiries/DEMO-042";
pub const FLAG: (&str, &str) = ("acknowledged", "/requested_pages");

impl Running {
    pub fn get(&self, path: &str) -> String {
        agent()
            .get(format!("{}{path}", self.url))
            .call()
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap()
    }

    /// The review that the page's forms carry.
    pub fn review(&self) -> String {
        self.get(NINE).split("name=\"review\" value=\"").nth(1).unwrap().chars().take(64).collect()
    }

    fn post_from(
        &self,
        origin: &str,
        action: &str,
        review: &str,
        form: &[(&str, &str)],
    ) -> (u16, String) {
        let post = agent().post(format!("{}{NINE}/{action}", self.url)).header("Origin", origin);
        let mut reply = post.send_form([&[("review", review)], form].concat()).unwrap();
        (reply.status().as_u16(), reply.body_mut().read_to_string().unwrap())
    }

    pub fn post(&self, action: &str, review: &str, form: &[(&str, &str)]) -> (u16, String) {
        self.post_from(&self.url, action, review, form)
    }

    fn edit(&self, review: &str, pages: &str) -> (u16, String) {
        self.post(
            "edit",
            review,
            &[
                ("requested_pages", pages),
                ("requested_pages_quote", "acht Seiten"),
                ("deadline", ""),
                ("deadline_quote", ""),
                ("category", "web"),
                ("category_quote", "Website"),
                ("summary", "As <typed>"),
                ("summary_quote", "neue Website"),
            ],
        )
    }

    pub fn adopted_pages(&self) -> Vec<String> {
        self.get("/adopted")
            .split("class=\"pages\">")
            .skip(1)
            .map(|rest| rest.split('<').next().unwrap().into())
            .collect()
    }
}

/// The fields that have a fault.
fn marked(html: &str) -> Vec<&str> {
    let notes = html.split("<p class=\"fault\" id=\"").skip(1);
    notes.map(|rest| rest.split_once("-fault").unwrap().0).collect()
}

#[test]
fn an_edit_survives_a_restart_and_a_double_submit_adopts_it_once() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    let original = desk.review();
    assert_eq!(desk.edit(&original, "8").0, 303);
    drop(desk);

    let desk = start(folder.path());
    assert!(
        desk.post("approve", &original, &[FLAG]).1.contains("edited after this page was loaded")
    );
    let edited = desk.review();
    std::thread::scope(|scope| {
        (0..4).for_each(|_| {
            drop(scope.spawn(|| assert_eq!(desk.post("approve", &edited, &[]).0, 303)))
        })
    });
    assert_eq!(desk.adopted_pages(), ["8"]);
    assert_eq!([desk.post("decline", &edited, &[]).0, desk.edit(&edited, "7").0], [409, 409]);
}

#[test]
fn an_invalid_edit_shows_its_findings_and_keeps_what_was_typed() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    let (status, html) = desk.edit(&desk.review(), "eight");
    assert_eq!(status, 422);
    assert!(
        ["Enter a whole number from 1 to 200", "value=\"eight\"", "\nAs &lt;typed&gt;</textarea>"]
            .iter()
            .all(|text| html.contains(text))
    );
}

#[test]
fn nothing_is_adopted_without_a_sound_approval() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    let review = desk.review();
    assert!(desk.post("approve", &review, &[]).1.contains("Tick the box"));
    for origin in ["http://elsewhere.example", "null", "http://127.0.0.1:1"] {
        assert_eq!(desk.post_from(origin, "approve", &review, &[FLAG]).0, 403);
    }
    assert_eq!(
        agent().get(&desk.url).header("Host", "elsewhere.example").call().unwrap().status(),
        403
    );

    assert_eq!(desk.post("amend", &review, &[("text", "Doch nur drei Seiten.")]).0, 303);
    let (status, html) = desk.post("approve", &review, &[FLAG]);
    assert!(status == 409 && html.contains("changed the text"));
    let (status, html) = desk.post("approve", &desk.review(), &[FLAG]);
    assert!(status == 409 && html.contains("against the new text first"));
    assert_eq!(desk.adopted_pages(), [""; 0]);
}

#[test]
fn a_form_counts_only_for_the_text_that_it_showed() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    let review = desk.review();
    let amend = |text| desk.post("amend", &review, &[("text", text)]).0;
    assert_eq!([amend("Drei Seiten."), amend("Vier Seiten.")], [303, 409]);
    assert_eq!([review, desk.review()].map(|seen| desk.post("decline", &seen, &[]).0), [409, 303]);
}

#[test]
fn a_declined_proposal_cannot_be_approved() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    let review = desk.review();
    assert_eq!(
        [desk.post("decline", &review, &[]).0, desk.post("approve", &review, &[FLAG]).0],
        [303, 409]
    );
    assert!(desk.post("approve", &review, &[FLAG]).1.contains("already declined"));
    assert!(desk.get("/closed").contains("declined"));
}

#[test]
fn a_value_without_a_quote_is_adopted_as_the_reviewers() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    let typed = [("requested_pages", "12"), ("requested_pages_quote", "")];
    assert_eq!(desk.post("edit", &desk.review(), &typed).0, 303);
    assert!(desk.get(NINE).contains("Entered by the reviewer"));
    assert_eq!(desk.post("approve", &desk.review(), &[]).0, 303);
    assert_eq!(desk.adopted_pages(), ["12"]);
}

#[test]
fn each_fault_stands_at_its_field_in_plain_words() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    let (long, huge) = ("x".repeat(401), "x".repeat(20_000));
    for (field, typed, words) in [
        ("requested_pages", "0", "Enter a whole number"),
        ("deadline", "soon", "Enter a date such as"),
        ("deadline", "03/04/2027", "This may be 3 April or 4 March. Write 2027-04-03 for"),
        ("deadline", "00/04/2027", "Enter a date such as"),
        ("deadline", "30.02.2027", "The calendar has no such day"),
        ("deadline", "2026-11-08", "Enter 2026-11-09"),
        ("category", "shop", "Choose a category"),
        ("summary", " ", "Write a summary"),
        ("summary", &long, "Shorten the summary to 400 characters. It has 401."),
        ("summary", &huge, "Shorten the summary"),
        ("summary_quote", &huge, "Shorten the quote"),
        ("deadline_quote", "bis morgen", "The enquiry does not have these words"),
        ("category_quote", &long, "Shorten the quote"),
    ] {
        let (status, html) = desk.post("edit", &desk.review(), &[(field, typed)]);
        assert!(
            status == 422 && html.contains(&format!("id=\"{field}-fault\">{words}")),
            "{typed}"
        );
        assert!(!html.contains("expected ") && marked(&html) == [field], "{typed}");
    }
    for same in ["15.01.2027", "15. 1. 2027", "15/01/2027", "1/15/2027", " 2027-1-15 "] {
        assert!(desk.post("edit", &desk.review(), &[("deadline", same)]).1.contains("same values"));
    }
}

#[test]
fn a_proposal_is_reviewed_against_a_new_text_without_becoming_an_edit() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    let text =
        "Wir möchten eine neue Website für unsere Bäckerei, acht Seiten, bis zum 15.01.2027.";
    assert_eq!(desk.post("amend", &desk.review(), &[("text", text)]).0, 303);
    assert_eq!(desk.post("again", &desk.review(), &[]).0, 303);
    assert!(!desk.get(NINE).contains("Edited"));
    assert_eq!(desk.post("dismiss", &desk.review(), &[]).0, 404);
    assert_eq!(desk.post("approve", &desk.review(), &[FLAG]).0, 303);
}

#[test]
fn the_faults_of_every_stage_come_in_one_round() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    let long = "x".repeat(20_000);
    let typed = [
        ("requested_pages", "many"),
        ("deadline", "1.1.2020"),
        ("category_quote", "App"),
        ("summary", &long),
    ];
    let (_, html) = desk.post("edit", &desk.review(), &typed);
    assert_eq!(marked(&html), typed.map(|(name, _)| name));
}

#[test]
fn a_changed_text_shows_in_the_queue_and_marks_only_the_quote_that_it_broke() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    let enquiries: serde_json::Value =
        serde_json::from_str(include_str!("enquiries.json")).unwrap();
    let text = enquiries[0][2].as_str().unwrap();
    let amend =
        |text: &str| assert_eq!(desk.post("amend", &desk.review(), &[("text", text)]).0, 303);
    for (word, field) in
        [("unsere", "summary_quote"), ("acht", "requested_pages_quote"), ("bis", "deadline_quote")]
    {
        amend(&text.replace(word, "<zehn>"));
        assert!(desk.get("/").contains("text changed"));
        for html in [desk.get(NINE), desk.post("again", &desk.review(), &[]).1] {
            assert_eq!(marked(&html), [field]);
            assert!(html.contains(&format!("<del>{word}</del><ins>&lt;zehn&gt;</ins>")));
        }
    }
    amend(text);
    assert!(!desk.get("/").contains("text changed") && !desk.get(NINE).contains("<del>"));
}

#[test]
fn every_wrong_address_or_form_gets_a_page() {
    let folder = tempfile::tempdir().unwrap();
    let desk = start(folder.path());
    for path in
        ["/nothing", "/enquiries", "/enquiries/X", "/enquiries/%FF", "/enquiries/DEMO-042/x"]
    {
        assert!(desk.get(path).contains("<h1>Not found</h1>"), "{path}");
    }
    assert!(desk.post("undo", &desk.review(), &[]).1.contains("<h1>Not understood</h1>"));
    let mut reply = agent().post(&desk.url).send("no form").unwrap();
    assert!(reply.body_mut().read_to_string().unwrap().contains("<h1>Not understood</h1>"));
}
