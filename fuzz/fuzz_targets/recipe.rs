#![no_main]

use anteroom::{Action, Contract, Fault, Findings, Request, Sources};
use anteroom::{evidence::Evidence, testing::ActionKit};

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Refund {
    cents: u32,
    fee: u32,
}

impl Contract for Refund {
    const NAME: &str = "refund";
    const VERSION: u32 = 1;
    type Context = ();
}

impl Action for Refund {
    type Facts = u32; // what was paid
    type Principal = str;

    fn verify(&self, _: &(), paid: &u32, findings: &mut Findings) {
        findings.require(self.fee == 50, "/fee", "other_fee", "expected 50");
        findings.require(self.cents + self.fee <= *paid, "/cents", "not_paid", "expected less");
    }

    fn authorize(&self, role: &str, _: &u32, _: &Evidence) -> Result<(), Fault> {
        if role == "agent" { Ok(()) } else { Err(Fault::new("forbidden", "expected an agent")) }
    }
}

fn kit() -> ActionKit<'static, Refund> {
    let request = Request::<Refund>::new((), Sources::new());
    ActionKit::new(&request, Refund { cents: 500, fee: 50 }, 800)
        .allows("agent")
        .denies("guest")
        .within("/cents", 0..=750)
}

thread_local!(static KIT: ActionKit<'static, Refund> = kit());

libfuzzer_sys::fuzz_target!(|data: &[u8]| KIT.with(|kit| kit.fuzz(data)));
