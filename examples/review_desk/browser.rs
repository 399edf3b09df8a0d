//! The desk in headless Chromium, over WebDriver.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::tests::{Running, agent, start};

struct Browser {
    driver: Child,
    session: String,
}

impl Browser {
    fn open() -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver on PATH");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|line| {
                Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
            })
            .unwrap();
        let mut browser = Self { driver, session: format!("http://127.0.0.1:{port}/session") };

        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        // Chromium will not start its sandbox as root.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            args.push("--no-sandbox");
        }
        let wanted =
            json!({"timeouts": {"implicit": 10_000}, "goog:chromeOptions": {"args": args}});
        let id =
            browser.send("", Some(json!({"capabilities": {"alwaysMatch": wanted}})))["sessionId"]
                .clone();
        browser.session = format!("{}/{}", browser.session, id.as_str().unwrap());
        browser
    }

    fn send(&self, path: &str, body: Option<Value>) -> Value {
        let url = format!("{}{path}", self.session);
        let mut reply = body
            .map_or_else(|| agent().get(&url).call(), |body| agent().post(&url).send_json(body))
            .unwrap();
        let answer: Value = reply.body_mut().read_json().unwrap();
        assert_eq!(reply.status(), 200, "{path}: {answer}");
        answer["value"].clone()
    }

    /// Sends a command to the first element that a selector finds, once there is one.
    fn on(&self, selector: &str, command: &str, body: Option<Value>) -> Value {
        let found =
            self.send("/element", Some(json!({"using": "css selector", "value": selector})));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.send(&format!("/element/{id}/{command}"), body)
    }

    fn click(&self, selector: &str) {
        self.on(selector, "click", Some(json!({})));
    }

    fn text(&self, selector: &str) -> Value {
        self.on(selector, "text", None)
    }

    /// Opens the nine-pages case in a new tab, and gives the tab.
    fn tab(&self, desk: &Running) -> Value {
        let tab = self.send("/window/new", Some(json!({})));
        self.switch_to(&tab);
        self.send("/url", Some(json!({"url": format!("{}/enquiries/DEMO-042", desk.url)})));
        tab
    }

    fn switch_to(&self, tab: &Value) {
        self.send("/window", Some(json!({"handle": tab["handle"]})));
    }

    fn fill(&self, name: &str, text: &str) {
        self.on(&format!("[name={name}]"), "clear", Some(json!({})));
        self.on(&format!("[name={name}]"), "value", Some(json!({"text": text})));
    }

    /// Presses a button, and waits until its page has been replaced.
    fn submit(&self, button: &str) {
        let script = json!({"script": "document.body.className = 'left'", "args": []});
        self.send("/execute/sync", Some(script));
        self.click(button);
        self.text("body:not(.left)");
    }

    fn shows(&self, selector: &str, words: &str) -> bool {
        self.text(selector).as_str().unwrap().contains(words)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = agent().delete(&self.session).call();
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn nine_pages_are_corrected_to_eight_and_eight_are_adopted() {
    let folder = tempfile::tempdir().unwrap();
    let (desk, browser) = (start(folder.path()), Browser::open());
    browser.send("/url", Some(json!({"url": desk.url})));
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
    assert_eq!(browser.text("td.pages"), "8");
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
    browser.submit("button.decline");
    assert!(browser.shows(".refused", "the sources have changed"));
    assert!(!desk.get("/").contains("declined"));

    assert!(browser.shows(".decision", "Doch nur drei Seiten."));
    browser.submit("button.decline");
    assert!(browser.shows("table", "declined"));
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
    assert!(browser.text("td.pages") == "8" && browser.shows("table", "A new website"));
}
