//! The desk as a reviewer uses it. What a second tab does is posted without the browser.

use serde_json::json;

use super::Browser;
use crate::tests::{FLAG, Running, agent, start};

const ENTER: &str = "\u{e007}";

/// Starting a browser takes longer than a case does, so they share one. Each has a desk of its own.
#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_reviewer_works_at_the_desk() {
    let browser = Browser::open();
    for case in [
        nine_pages_are_corrected_to_eight_and_eight_are_adopted,
        a_decline_counts_only_from_a_page_that_shows_the_current_text,
        a_second_submit_after_a_conflict_keeps_the_other_tabs_edit,
        closed_enquiries_leave_the_queue_and_keep_their_values,
        a_second_decision_from_another_tab_is_told_that_the_first_stands,
        an_edit_being_typed_outlasts_a_new_text_and_is_reviewed_against_it,
        a_quote_that_the_new_text_has_lost_can_be_replaced,
        on_a_phone_a_fault_is_in_view_at_its_field_and_no_column_is_lost,
        only_a_change_marks_an_edit_and_a_double_click_saves_it_quietly,
        typing_and_approving_never_share_a_page_and_enter_presses_the_button_in_view,
        back_shows_a_decided_enquiry_as_decided,
        a_blocked_enquiry_is_corrected_and_adopted,
    ] {
        let folder = tempfile::tempdir().unwrap();
        case(&start(folder.path()), &browser);
    }
}

fn nine_pages_are_corrected_to_eight_and_eight_are_adopted(desk: &Running, browser: &Browser) {
    browser.go(&desk.url);
    browser.click("a[href$='DEMO-042']");
    assert_eq!(
        [browser.text(".flagged .value"), browser.text(".flagged mark")],
        ["9", "acht Seiten"]
    );

    browser.submit("a.edit");
    browser.fill("requested_pages", "8");
    browser.submit("button.edit");
    assert_eq!(browser.text(".notices"), "Edited: a reviewer wrote this version.");

    browser.click("button.approve");
    assert_eq!(browser.text(".pages"), "8");
}

fn a_decline_counts_only_from_a_page_that_shows_the_current_text(
    desk: &Running,
    browser: &Browser,
) {
    browser.open_nine_pages(desk);
    desk.post("amend", &desk.review(), &[("text", "Doch nur drei Seiten.")]);
    browser.close("decline");
    assert!(browser.shows(".refused", "changed the text"));
    assert!(!desk.get("/closed").contains("declined"));

    assert!(browser.shows(".source", "Doch nur drei Seiten."));
    browser.close("decline");
    assert!(desk.get("/closed").contains("declined"));
}

fn a_second_submit_after_a_conflict_keeps_the_other_tabs_edit(desk: &Running, browser: &Browser) {
    browser.open_nine_pages(desk);
    browser.submit("a.edit");
    desk.post("edit", &desk.review(), &[("requested_pages", "8")]);
    browser.fill("summary", "A new website");
    browser.submit("button.edit");
    assert!(browser.shows(".refused", "edited after this page was loaded"));
    assert!(browser.shows(".unsaved", "A new website"));

    browser.fill("summary", "A new website");
    browser.submit("button.edit");
    browser.submit("button.approve");
    assert!(browser.text(".pages") == "8" && browser.shows("table", "A new website"));
}

fn closed_enquiries_leave_the_queue_and_keep_their_values(desk: &Running, browser: &Browser) {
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

    browser.submit("a[href$='043']");
    assert!(browser.shows("h2", "was adopted") && browser.shows(".rows", "cycling club's rides"));
    assert_eq!(browser.count("form"), 0);
    browser.go(&desk.url);
    assert_eq!(browser.count("tbody tr"), 1);
    browser.go(&format!("{}/closed", desk.url));
    assert!(["adopted", "declined", "dismissed"].iter().all(|state| browser.shows("table", state)));
}

fn a_second_decision_from_another_tab_is_told_that_the_first_stands(
    desk: &Running,
    browser: &Browser,
) {
    browser.open_nine_pages(desk);
    desk.post("approve", &desk.review(), &[FLAG]);
    browser.click("[name=acknowledged]");
    browser.submit("button.approve");
    assert!(browser.shows(".refused", "already adopted"));
    assert_eq!(desk.adopted_pages(), ["9"]);
}

fn an_edit_being_typed_outlasts_a_new_text_and_is_reviewed_against_it(
    desk: &Running,
    browser: &Browser,
) {
    browser.open_nine_pages(desk);
    browser.submit("a.edit");
    browser.fill("requested_pages", "8");
    let text = browser.value("text").as_str().unwrap().to_owned();
    browser.click("#amend summary");
    browser.fill("text", &format!("{text} Thanks!"));
    browser.submit("button.amend");
    assert_eq!(browser.value("requested_pages"), "8");

    desk.post("amend", &desk.review(), &[("text", &format!("{text} Bye!"))]);
    browser.submit("button.again");
    assert!(browser.shows(".refused", "changed the text") && browser.shows(".source", "Bye!"));
    browser.submit("button.again");
    browser.submit("button.approve");
    assert_eq!(desk.adopted_pages(), ["8"]);
}

fn a_quote_that_the_new_text_has_lost_can_be_replaced(desk: &Running, browser: &Browser) {
    browser.open_nine_pages(desk);
    let text = browser.value("text").as_str().unwrap().replace("acht", "zehn");
    browser.click("#amend summary");
    browser.fill("text", &text);
    browser.submit("button.amend");
    assert!(browser.shows("#requested_pages_quote-fault", "does not have these words"));
    assert_eq!([browser.text(".changed del"), browser.text(".changed ins")], ["acht", "zehn"]);
    browser.submit("button.again");
    browser.text("#requested_pages_quote:focus");
    assert_eq!(browser.count(".fault"), 1);
    browser.fill("requested_pages", "10");
    browser.fill("requested_pages_quote", "zehn Seiten");
    browser.submit("button.again");
    browser.submit("button.approve");
    assert_eq!(desk.adopted_pages(), ["10"]);
}

fn on_a_phone_a_fault_is_in_view_at_its_field_and_no_column_is_lost(
    desk: &Running,
    browser: &Browser,
) {
    browser.open_nine_pages(desk);
    browser.resize(390, 844);
    assert!(browser.shows(".facts", "2026-11-09"));
    browser.submit("a.edit");
    browser.fill("deadline", "1.1.2026");
    browser.submit("button.edit");
    browser.text("#deadline:focus");
    assert!(
        browser.shows("#deadline-fault", "2026-11-09") && browser.is_in_view("#deadline-fault")
    );
    assert_eq!(browser.on("#deadline", "name", None), "input");

    browser.go(browser.send("/url", None).as_str().unwrap());
    browser.fill("deadline", "15.01.2027");
    browser.fill("requested_pages_quote", "sind acht Seiten ");
    // The Enter key checks the edit, and approves nothing.
    browser.fill("requested_pages", "8");
    browser.press("requested_pages", ENTER);
    browser.text(".notices");
    assert!(browser.shows(".notices", "Edited") && desk.adopted_pages().is_empty());
    browser.submit("button.approve");
    assert!(browser.shows("table", "2027-01-15") && browser.is_in_view("td:last-child"));
    browser.go(&desk.url);
    assert!(browser.is_in_view("td:last-child"));
}

fn only_a_change_marks_an_edit_and_a_double_click_saves_it_quietly(
    desk: &Running,
    browser: &Browser,
) {
    browser.open_nine_pages(desk);
    browser.submit("a.edit");
    browser.submit("button.edit");
    assert!(browser.shows(".refused", "the same values") && !browser.shows("main", "Edited"));

    browser.fill("requested_pages", "8");
    // The first post of a double click arrives, and the browser drops its answer.
    let first = browser.evaluate("[...new FormData(document.forms[0])]");
    let first: Vec<(String, String)> = serde_json::from_value(first).unwrap();
    let post = agent().post(format!("{}/enquiries/DEMO-042/edit", desk.url));
    assert_eq!(post.send_form(first).unwrap().status(), 303);
    browser.submit("button.edit");
    assert!(browser.shows(".notices", "Edited") && !browser.shows("main", "Nothing was changed"));
}

fn typing_and_approving_never_share_a_page_and_enter_presses_the_button_in_view(
    desk: &Running,
    browser: &Browser,
) {
    browser.open_nine_pages(desk);
    browser.submit("a.edit");
    browser.fill("requested_pages", "8");
    assert_eq!(browser.count("[name=acknowledged], button.approve"), 0);
    browser.submit("a.cancel");
    assert_eq!(browser.count(".fields"), 0);
    browser.press("acknowledged", &format!(" {ENTER}"));
    assert_eq!(browser.text(".pages"), "9");
}

fn back_shows_a_decided_enquiry_as_decided(desk: &Running, browser: &Browser) {
    browser.go(&desk.url);
    browser.submit("a[href$='DEMO-043']");
    browser.click("button.approve");
    browser.text(".pages");
    browser.send("/back", Some(json!({})));
    assert!(browser.shows("h2", "was adopted") && browser.count("form") == 0);
    browser.send("/back", Some(json!({})));
    assert!(!browser.shows("table", "DEMO-043"));
}

fn a_blocked_enquiry_is_corrected_and_adopted(desk: &Running, browser: &Browser) {
    browser.go(&format!("{}/enquiries/DEMO-045", desk.url));
    assert!(browser.shows(".reason", "quote is not in the source"));
    assert!(
        !browser.shows("main", "quote_not_found") && !browser.shows("main", "cannot be approved")
    );
    browser.submit("button.edit");
    browser.text("#requested_pages_quote:focus");
    browser.fill("requested_pages_quote", "");
    browser.submit("button.edit");
    assert!(browser.shows(".notices", "Edited") && browser.shows(".row.entered", "5"));
    browser.submit("button.approve");
    assert_eq!(desk.adopted_pages(), ["5"]);
}
