//! The desk as a reviewer uses it.

use serde_json::json;

use super::Browser;
use crate::tests::{agent, start};

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn nine_pages_are_corrected_to_eight_and_eight_are_adopted() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    browser.go(&desk.url);
    browser.click("a[href$='DEMO-042']");
    assert_eq!(
        [browser.text(".flagged .value"), browser.text(".flagged mark")],
        ["9", "acht Seiten"]
    );

    browser.click("#edit summary");
    browser.fill("requested_pages", "8");
    browser.click("button.edit");
    assert_eq!(browser.text(".notices"), "Edited: a reviewer wrote this version.");

    browser.click("button.approve");
    assert_eq!(browser.text(".pages"), "8");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn an_approval_is_refused_while_the_form_shows_other_values() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    browser.tab(&desk);
    browser.click("#edit summary");
    browser.fill("requested_pages", "8");
    for _ in 0..2 {
        browser.click("[name=acknowledged]");
        browser.submit("button.approve");
        assert!(browser.shows(".refused", "You have changed values"));
        assert_eq!(desk.adopted_pages(), [""; 0]);
    }
    browser.submit("button.edit");
    browser.submit("button.approve");
    assert_eq!(desk.adopted_pages(), ["8"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_decline_counts_only_from_a_page_that_shows_the_current_text() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    let first = browser.tab(&desk);
    browser.tab(&desk);
    browser.click("#amend summary");
    browser.fill("text", "Doch nur drei Seiten.");
    browser.submit("button.amend");

    browser.switch_to(&first);
    browser.close("decline");
    assert!(browser.shows(".refused", "changed the text"));
    assert!(!desk.get("/closed").contains("declined"));

    assert!(browser.shows(".source", "Doch nur drei Seiten."));
    browser.close("decline");
    assert!(desk.get("/closed").contains("declined"));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_second_submit_after_a_conflict_keeps_the_other_tabs_edit() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    let first = browser.tab(&desk);
    browser.tab(&desk);
    browser.click("#edit summary");
    browser.fill("requested_pages", "8");
    browser.submit("button.edit");

    browser.switch_to(&first);
    browser.click("#edit summary");
    browser.fill("summary", "A new website");
    browser.submit("button.edit");
    assert!(browser.shows(".refused", "edited after this page was loaded"));
    assert!(browser.shows(".unsaved", "A new website"));

    browser.fill("summary", "A new website");
    browser.submit("button.edit");
    browser.submit("button.approve");
    assert!(browser.text(".pages") == "8" && browser.shows("table", "A new website"));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn closed_enquiries_leave_the_queue_and_keep_their_values() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    let open = |id| browser.go(&format!("{}/enquiries/DEMO-{id}", desk.url));
    open("045");
    for words in ["5", "five pages"] {
        assert!(browser.shows(".row", words));
    }
    browser.close("dismiss");
    open("044");
    assert_eq!(browser.on("button.decline", "displayed", None), false);
    browser.close("decline");
    open("043");
    browser.submit("button.approve");

    browser.click("a[href$='043']");
    assert!(browser.shows("h2", "was adopted") && browser.shows(".rows", "cycling club's rides"));
    assert_eq!(browser.evaluate("document.forms.length"), 0);
    browser.go(&desk.url);
    assert_eq!(browser.evaluate("document.querySelectorAll('tbody tr').length"), 1);
    browser.go(&format!("{}/closed", desk.url));
    assert!(["adopted", "declined", "dismissed"].iter().all(|state| browser.shows("table", state)));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_second_decision_from_another_tab_is_told_that_the_first_stands() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    let [approving, declining] = [browser.tab(&desk), browser.tab(&desk)];
    let approve = || {
        browser.click("[name=acknowledged]");
        browser.submit("button.approve");
    };
    browser.tab(&desk);
    approve();
    browser.switch_to(&approving);
    approve();
    assert!(browser.shows(".refused", "already adopted"));
    browser.switch_to(&declining);
    browser.close("decline");
    assert!(browser.shows(".refused", "already adopted"));
    assert_eq!(desk.adopted_pages(), ["9"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn an_edit_being_typed_outlasts_a_new_text_and_is_reviewed_against_it() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    let amend = |addition: &str| {
        browser.click("#amend summary");
        browser.on("[name=text]", "value", Some(json!({"text": addition})));
        browser.submit("button.amend");
    };
    let first = browser.tab(&desk);
    browser.click("#edit summary");
    browser.fill("requested_pages", "8");
    amend(" Thanks!");
    assert_eq!(browser.value("requested_pages"), "8");

    browser.tab(&desk);
    amend(" Bye!");
    browser.switch_to(&first);
    browser.submit("button.again");
    assert!(browser.shows(".refused", "changed the text") && browser.shows(".source", "Bye!"));
    browser.submit("button.again");
    browser.submit("button.approve");
    assert_eq!(desk.adopted_pages(), ["8"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_quote_that_the_new_text_has_lost_can_be_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    browser.tab(&desk);
    let text = browser.value("text").as_str().unwrap().replace("acht", "zehn");
    browser.click("#amend summary");
    browser.fill("text", &text);
    browser.submit("button.amend");
    assert!(browser.shows("#requested_pages_quote-fault", "does not have these words"));
    browser.fill("requested_pages", "10");
    browser.fill("requested_pages_quote", "zehn Seiten");
    browser.submit("button.again");
    browser.submit("button.approve");
    assert_eq!(desk.adopted_pages(), ["10"]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn on_a_phone_a_fault_is_in_view_at_its_field_and_no_column_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    browser.tab(&desk);
    browser.resize(390, 844);
    assert!(browser.shows(".facts", "2026-11-09"));
    browser.click("#edit summary");
    browser.fill("deadline", "1.1.2026");
    browser.submit("button.edit");
    browser.text("#deadline:focus");
    assert!(
        browser.shows("#deadline-fault", "2026-11-09") && browser.is_in_view("#deadline-fault")
    );
    assert_eq!(browser.on("#deadline", "name", None), "input");

    browser.go(browser.send("/url", None).as_str().unwrap());
    browser.click("#edit summary");
    browser.fill("deadline", "15.01.2027");
    browser.fill("requested_pages_quote", "sind acht Seiten ");
    // The Enter key checks the edit, and approves nothing.
    browser.fill("requested_pages", "8\u{e007}");
    assert!(browser.shows(".notices", "Edited") && desk.adopted_pages().is_empty());
    browser.submit("button.approve");
    assert!(browser.shows("table", "2027-01-15") && browser.is_in_view("td:last-child"));
    browser.go(&desk.url);
    assert!(browser.is_in_view("td:last-child"));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn only_a_change_marks_an_edit_and_a_double_click_saves_it_quietly() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    browser.tab(&desk);
    browser.click("#edit summary");
    browser.submit("button.edit");
    assert!(browser.shows(".refused", "the same values") && !browser.shows("main", "Edited"));

    browser.click("#edit summary");
    browser.fill("requested_pages", "8");
    // The first post of a double click arrives, and the browser drops its answer.
    let first = browser.evaluate("[...new FormData(document.forms[0])]");
    let first: Vec<(String, String)> = serde_json::from_value(first).unwrap();
    let post = agent().post(format!("{}/enquiries/DEMO-042/edit", desk.url));
    assert_eq!(post.send_form(first).unwrap().status(), 303);
    browser.submit("button.edit");
    assert!(browser.shows(".notices", "Edited") && !browser.shows("main", "Nothing was changed"));
}
