//! The time of a conversation in which each call adds a source of 10 KB, and how it grows from 20 calls
//! to 200.

use std::time::{Instant, SystemTime};

use anteroom::action::Step;
use anteroom::evidence::{Evidence, Source};
use anteroom::provider::ToolCall;
use anteroom::tools::Toolbox;
use anteroom::{Action, Fault, Findings, Found, Sources};

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Ship {
    order: Found<u32>,
    to: Found<String>,
}
anteroom::contract!(Ship, "ship", 1);
anteroom::toolbox! { enum Tool { Ship(Ship) } }

impl Action for Ship {
    /// Whether a person must approve it.
    type Facts = bool;
    type Principal = ();

    fn verify(&self, _: &(), _: &bool, _: &mut Findings) {}

    fn authorize(&self, _: &(), _: &bool, _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }

    fn needs_review(&self, is_parked: &bool) -> bool {
        *is_parked
    }
}

/// In milliseconds. `None` if a call does not end as it should.
fn converse(calls: u32, is_parked: bool) -> Option<f64> {
    let page =
        "The parcel of 12 March weighed 3.5 kg, and was left at the door of house 41. ".repeat(130);
    let start = Instant::now();
    let mut tools = Toolbox::<Tool>::new("first", (), Sources::new());
    for order in 90_000..90_000 + calls {
        let text = format!("{page}\nShip order {order} to depot-{order}@example.org");
        tools.next_message(order.to_string(), Source::user(text));
        let arguments = format!(r#"{{"order": {order}, "to": "depot-{order}@example.org"}}"#);
        let Tool::Ship(ship) = tools.check(&ToolCall::new("ship", None, arguments)).ok()?;
        match ship.advance(&(), is_parked, None, None, SystemTime::now()).ok()? {
            Step::Execute(permit) if !is_parked => drop(permit.finish("shipped")),
            Step::Review(_) if is_parked => {}
            _ => return None,
        }
    }
    Some(start.elapsed().as_secs_f64() * 1e3)
}

fn main() {
    for (name, is_parked) in [("executed", false), ("parked", true)] {
        let least =
            |calls| (0..5).filter_map(|_| converse(calls, is_parked)).fold(f64::NAN, f64::min);
        let (few, many) = (least(20), least(200));
        println!(
            "{name:10} 20 calls {few:6.1} ms  200 calls {many:7.1} ms  growth {:4.1}x",
            many / few
        );
    }
}
