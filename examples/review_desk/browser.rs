//! The nine-pages case in headless Chromium, over WebDriver.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::tests::{agent, start};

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
    browser.on("[name=requested_pages]", "clear", Some(json!({})));
    browser.on("[name=requested_pages]", "value", Some(json!({"text": "8"})));
    browser.click("button.edit");
    assert_eq!(browser.text(".notices"), "Edited: a reviewer wrote this version.");

    browser.click("button.approve");
    assert_eq!(browser.text("td.pages"), "8");
}
