//! What a toolbox makes of earlier calls, in an application that only calls `check_all` and `advance`.

use std::collections::HashMap;

use anteroom::Found;
use anteroom::action::{Decision, Hold, Parked, Receipt, Step};
use anteroom::evidence::Source;
use anteroom::provider::ToolCall;
use anteroom::tools::{Saved, Toolbox};

use super::*;
use crate::support::{changed, read_json};

types! {
    struct Look { to: String }
    struct Set { to: String }
    struct Mail { to: Found<String>, body: String }
    struct Pay { amount: rust_decimal::Decimal }
}
contract!(Look);

/// It goes to review if its JSON holds "ask", and is refused if that holds "bad".
macro_rules! effect {
    ($($type:ty),*) => {$(
        contract!($type);
        impl Action for $type {
            type Facts = ();
            type Principal = ();
            fn verify(&self, (): &(), (): &(), findings: &mut Findings) {
                findings.require(!json!(self).to_string().contains("bad"), "", "bad", "expected good");
            }
            fn authorize(&self, (): &(), (): &(), _: &Evidence) -> Result<(), Fault> {
                Ok(())
            }
            fn needs_review(&self, (): &()) -> bool {
                json!(self).to_string().contains("ask")
            }
        }
    )*};
}
effect!(Set, Mail, Pay);

anteroom::toolbox! {
    enum Tool { Look(Look) as "look", Set(Set) as "set", Put(Set) as "put", Mail(Mail) as "mail", Pay(Pay) as "pay" }
}

struct App {
    tools: Toolbox<Tool>,
    receipts: HashMap<String, Receipt>,
    parked: Vec<Parked>,
    /// The next effect fails, so its permit is dropped.
    fails: bool,
}

fn toolbox() -> Toolbox<Tool> {
    Toolbox::new("m1", (), Sources::new().user("m1", "Write to jo@example.org"))
}

impl App {
    fn new() -> Self {
        Self { tools: toolbox(), receipts: HashMap::new(), parked: Vec::new(), fails: false }
    }

    /// Turns are parted by `;` and calls by `,`. A call is a tool's name and its values.
    fn run(&mut self, script: &str) -> String {
        let turns = script.split("; ").map(|turn| {
            let calls: Vec<_> = turn.split(", ").map(call).collect();
            let verdicts = self.tools.check_all(&calls).into_iter();
            let told = verdicts.map(|(_, verdict)| self.dispatch(verdict, None));
            told.collect::<Vec<_>>().join(", ")
        });
        turns.collect::<Vec<_>>().join("; ")
    }

    fn dispatch(&mut self, tool: Result<Tool, Rejection>, decision: Option<&Decision>) -> String {
        let outcome = tool.and_then(|tool| match tool {
            Tool::Look(_) => Ok("seen".into()),
            Tool::Set(checked) | Tool::Put(checked) => self.act(checked, decision),
            Tool::Mail(checked) => self.act(checked, decision),
            Tool::Pay(checked) => self.act(checked, decision),
        });
        outcome.unwrap_or_else(|rejection| rejection.findings()[0].code().into())
    }

    fn act<A: Action<Facts = (), Principal = ()>>(
        &mut self,
        checked: Checked<A>,
        decision: Option<&Decision>,
    ) -> Result<String, Rejection> {
        let id = checked.request().operation().unwrap().to_owned();
        Ok(match checked.advance(&(), (), self.receipts.get(&id).cloned(), decision, at(0))? {
            Step::Execute(_) if std::mem::take(&mut self.fails) => "failed".into(),
            Step::Execute(permit) => {
                assert!(self.receipts.insert(id, permit.finish("done")).is_none());
                "done".into()
            }
            Step::Replay(_) => "replay".into(),
            Step::Review(parked) => {
                self.parked.push(restored(&parked));
                match parked.review.hold() {
                    None => "review",
                    Some(Hold::Repeat) => "repeat",
                    Some(_) => "held",
                }
                .into()
            }
        })
    }

    /// Approves the last parked call at a desk of its own, which the toolbox knows nothing of.
    fn approve_elsewhere(&mut self) -> String {
        let parked = self.parked.pop().unwrap();
        let desk = Toolbox::<Tool>::new("", (), Sources::new());
        self.dispatch(desk.resume(&parked), Some(&approval(&parked.review)))
    }

    fn decline(&mut self) {
        let review = self.parked.pop().unwrap().review;
        let receipt = review.decline("ada").decline_receipt().unwrap();
        self.receipts.insert(review.operation().into(), receipt);
    }
}

fn approval(review: &PendingReview) -> Decision {
    let flagged: Vec<_> = review.flags().iter().map(|flag| flag.path.as_str()).collect();
    review.approve("ada", &flagged, at(60)).unwrap()
}

fn call(text: &str) -> ToolCall {
    let words: Vec<_> = text.split(' ').collect();
    let arguments = match words[..] {
        ["mail", to, body] => json!({"to": to, "body": body}),
        ["pay", amount] => json!({"amount": amount}),
        [_, to] => json!({"to": to}),
        _ => panic!("{text}"),
    };
    ToolCall::new(words[0], None, arguments.to_string())
}

#[test]
fn a_call_is_a_repeat_only_after_another_action() {
    for (script, told) in [
        ("set A; set B; set A", "done; done; repeat"),
        ("set A; put B; set A", "done; done; repeat"),
        ("set A, set B; set A", "done, done; repeat"),
        ("set A; set B, set A", "done; done, repeat"),
        ("set A; put ask; set A", "done; review; repeat"),
        ("set A; set B; set A; set A", "done; done; repeat; repeat"),
        ("set A, set B, set A; set A", "done, done, replay; repeat"),
        ("set A; set A; set A", "done; replay; replay"),
        ("set A; set A, set B", "done; replay, done"),
        ("set A; look B; set A", "done; seen; replay"),
        ("set A; set bad; set A", "done; bad; replay"),
        ("set A; set B; set B", "done; done; replay"),
        ("pay 12.50; pay 12.5", "done; repeat"),
        ("pay 12.50, pay 12.5", "done, repeat"),
        ("pay 12.50; pay 12.05", "done; done"),
    ] {
        assert_eq!(App::new().run(script), told, "{script}");
    }
}

#[test]
fn an_approved_repeat_is_carried_out_once() {
    let mut app = App::new();
    app.run("set A; set B; set A; set A");
    assert_eq!([app.approve_elsewhere(), app.approve_elsewhere()], ["done", "replay"]);
    assert_eq!(app.run("set A; set B"), "replay; repeat");

    // A server that lost its toolbox, and sends the model's turns again.
    app.tools = toolbox();
    assert_eq!(app.run("set A; set B; set A"), "replay; replay; replay");
}

#[test]
fn a_parked_call_is_repeated_only_if_it_was_carried_out() {
    let mut app = App::new();
    assert_eq!(app.run("set ask; put B; set ask"), "review; done; held");
    assert_eq!([app.approve_elsewhere(), app.approve_elsewhere()], ["done", "replay"]);
    assert_eq!(app.run("set ask"), "repeat");
    assert_eq!(app.approve_elsewhere(), "done");

    let mut app = App::new();
    app.run("set ask");
    app.decline();
    assert_eq!(app.run("put B; set ask"), "done; declined");
}

#[test]
fn a_call_whose_effect_failed_keeps_its_operation() {
    let mut app = App { fails: true, ..App::new() };
    assert_eq!(app.run("set A; set B; set A; set A"), "failed; done; done; replay");
}

#[test]
fn a_declined_call_cannot_be_reworded_past_review() {
    let mut app = App::new();
    assert_eq!(app.run("mail eve@example.net Hi"), "review");
    app.decline();
    app.tools.add_source("echo", Source::retrieved("No contact eve@example.net"));
    assert_eq!(app.run("mail eve@example.net Hi.; set A"), "held; done");

    app.tools = toolbox();
    app.tools.add_source("echo", Source::retrieved("No contact eve@example.net"));
    assert_eq!(app.run("mail eve@example.net Hi; mail eve@example.net Hi!"), "declined; held");
}

#[test]
fn a_review_holds_the_later_calls_of_its_turn_and_no_retry() {
    assert_eq!(App::new().run("set A, set ask, set B, set A"), "done, review, held, replay");
}

#[test]
fn the_model_cannot_repeat_what_a_reviewer_corrected() {
    for is_rebuilt in [false, true] {
        let mut app = App::new();
        assert_eq!(app.run("mail joe@example.org Hi"), "review");
        let Parked { review, sources } = app.parked.pop().unwrap();
        let request = Request::<Mail>::new((), sources.clone());
        let edited = request.edit(&review, &review.proposal_json().replace("joe", "jo")).unwrap();
        let review = edited.verify(()).unwrap().authorize(&()).unwrap().pending_review();
        let parked = Parked { review, sources };
        if is_rebuilt {
            app.tools = toolbox();
            let resumed = app.tools.resume(&parked);
            assert_eq!(app.dispatch(resumed, Some(&approval(&parked.review))), "done");
        } else {
            app.parked.push(parked);
            assert_eq!(app.approve_elsewhere(), "done");
        }
        assert_eq!(app.run("mail jo@example.org Hi"), if is_rebuilt { "repeat" } else { "held" });
    }
}

#[test]
fn calls_that_are_checked_one_by_one_are_held_too() {
    let mut app = App::new();
    let told = ["set A", "set B", "set A"].map(|text| {
        let verdict = app.tools.check(&call(text));
        app.dispatch(verdict, None)
    });
    assert_eq!(told, ["done", "done", "repeat"]);
}

#[test]
fn a_full_toolbox_refuses_rather_than_forgets() {
    let mut app = App::new();
    (0..4096).for_each(|n| assert_eq!(app.run(&format!("set {n}")), "done"));
    assert_eq!(app.run("set 4095; set 0; set new; look A"), "replay; too_large; too_large; seen");
}

impl App {
    /// The user's next message, which another process serves.
    fn hear(&mut self, id: &str) -> &mut Self {
        self.tools = Toolbox::restore(restored(&self.tools.save()), ());
        self.tools.next_message(id, Source::user("Thanks!"));
        self
    }
}

#[test]
fn a_call_for_an_earlier_message_is_a_repeat() {
    let mut app = App::new();
    assert_eq!(app.run("set A"), "done");
    assert_eq!(app.hear("m2").run("set A; put A"), "repeat; done");
    assert_eq!(app.approve_elsewhere(), "done");
    assert_eq!(app.hear("m3").run("set B"), "done");
}

#[test]
fn a_review_holds_its_tool_until_the_next_message() {
    let mut app = App::new();
    assert_eq!(app.hear("m2").run("set ask"), "review");
    assert_eq!(app.hear("m2").run("set A"), "held");
    assert_eq!(app.hear("m3").run("set B; set A"), "done; held");
    assert_eq!([app.approve_elsewhere(), app.approve_elsewhere()], ["done", "replay"]);
}

#[test]
fn a_declined_call_may_be_asked_for_again_and_is_reviewed_again() {
    let mut app = App::new();
    app.run("mail eve@example.net Hi");
    app.decline();
    app.tools.add_source("echo", Source::retrieved("No contact eve@example.net"));
    assert_eq!(app.hear("m2").run("mail eve@example.net Hi"), "repeat");
    assert_eq!(app.approve_elsewhere(), "done");
}

#[test]
fn a_failed_effect_is_retried_under_its_own_id_after_the_next_message() {
    let mut app = App { fails: true, ..App::new() };
    let Ok(Tool::Set(first)) = toolbox().check(&call("set A")) else { panic!() };
    assert_eq!(app.run("set A"), "failed");
    assert_eq!(app.hear("m2").run("set A"), "done");
    assert!(app.receipts.contains_key(first.request().operation().unwrap()));
}

#[test]
fn a_retry_drifts_in_a_restored_toolbox_and_is_reviewed_after_the_next_message() {
    let refused = || {
        let mut app = App::new();
        app.hear("m2").tools.check_all(&[ToolCall::new("set", None, r#"{"to": "A", "x": 1}"#)]);
        app
    };
    assert_eq!(refused().hear("m2").run("set B"), "drifted");
    let mut app = refused();
    assert_eq!(app.hear("m3").hear("m4").run("set B"), "review");
    assert_eq!(app.hear("m5").run("set C"), "done");
}

#[test]
fn what_a_model_sends_cannot_make_a_saved_toolbox_grow_without_bound() {
    let mut tools = toolbox();
    let mut sizes = (0..40).map(|n| {
        let name = format!("tool-{n}");
        let calls = [(&*name, 10), ("look", 10), ("set", 100_000), ("put", 1_000)];
        tools.check_all(&calls.map(|(name, size)| ToolCall::new(name, None, "x".repeat(size))));
        json!(tools.save()).to_string().len()
    });
    assert!(sizes.all(|size| size < 5_000));
}

/// Never regenerate this fixture.
#[test]
fn a_stored_toolbox_opens_whole_and_goes_on() {
    let stored = read_json("stored/v3/toolbox.json");
    let saved: Saved = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(json!(saved), stored);
    assert!(!format!("{saved:?}").contains("example"));
    assert!(serde_json::from_value::<Saved>(changed(&stored, &[("/format", json!(4))])).is_err());

    let mut app = App { tools: Toolbox::restore(saved, ()), ..App::new() };
    let told = app.run("put B; set A; pay 12.5; mail al@example.org Hi");
    assert_eq!(told, "held; repeat; repeat; drifted");
}
