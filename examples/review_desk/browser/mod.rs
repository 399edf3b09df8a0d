//! Headless Chromium, over WebDriver.

mod desk;
mod page;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::tests::{Running, agent};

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
            "--disable-extensions",
            "--disable-smooth-scrolling",
            // A new process for each page would take most of the time.
            "--disable-site-isolation-trials",
            "--renderer-process-limit=1",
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

    fn open_nine_pages(&self, desk: &Running) {
        self.go(&format!("{}/enquiries/DEMO-042", desk.url));
    }

    fn go(&self, url: &str) {
        self.send("/url", Some(json!({"url": url})));
    }

    /// Sets the size of the viewport, which a window cannot make as narrow as a phone's.
    fn resize(&self, width: u32, height: u32) {
        let params =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": params});
        self.send("/goog/cdp/execute", Some(command));
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.send(
            "/execute/sync",
            Some(json!({"script": format!("return {expression}"), "args": []})),
        )
    }

    /// Whether an element lies wholly in the viewport, with nothing in front of it.
    fn is_in_view(&self, selector: &str) -> bool {
        let test = "(e => (r => r.top >= 0 && r.bottom <= innerHeight && r.left >= 0 && r.right <= innerWidth
            && e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)))(e.getClientRects()[0]))";
        self.evaluate(&format!("{test}(document.querySelector({selector:?}))")) == true
    }

    fn count(&self, selector: &str) -> u64 {
        self.evaluate(&format!("document.querySelectorAll({selector:?}).length")).as_u64().unwrap()
    }

    fn value(&self, name: &str) -> Value {
        self.on(&format!("[name={name}]"), "property/value", None)
    }

    /// Sets a field at once. Each key that is typed takes as long as this does.
    fn fill(&self, name: &str, text: &str) {
        self.evaluate(&format!("document.querySelector('[name={name}]').value = {}", json!(text)));
    }

    fn press(&self, name: &str, keys: &str) {
        self.on(&format!("[name={name}]"), "value", Some(json!({"text": keys})));
    }

    /// Presses a button, and waits until its page has been replaced.
    fn submit(&self, button: &str) {
        self.evaluate("document.body.className = 'left'");
        self.click(button);
        self.text("body:not(.left)");
    }

    /// Declines or dismisses, which takes two taps.
    fn close(&self, step: &str) {
        self.click(&format!("#{step} summary"));
        self.submit(&format!("button.{step}"));
    }

    fn shows(&self, selector: &str, words: &str) -> bool {
        let text = self.evaluate(&format!("document.querySelector({selector:?}).innerText"));
        text.as_str().unwrap().contains(words)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = agent().delete(&self.session).call();
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}
