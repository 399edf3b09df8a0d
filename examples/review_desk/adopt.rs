//! The action of adopting an enquiry's values.

use anteroom::evidence::{Evidence, References};
use anteroom::inquiry::{Context, Inquiry};
use anteroom::{Action, Contract, Fault, Findings, Limits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The bundled contract, wrapped so that this crate can make it an action.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Adopt(pub Inquiry);

impl Contract for Adopt {
    const NAME: &str = "adopt_inquiry";
    const VERSION: u32 = 1;
    const LIMITS: Limits = Inquiry::LIMITS;
    type Context = Context;

    fn rules(&self, context: &Context, findings: &mut Findings) {
        self.0.rules(context, findings);
    }

    fn references<'a>(&'a self, references: &mut References<'a>) {
        self.0.references(references);
    }
}

#[derive(Serialize)]
pub struct Facts {
    pub is_open: bool,
}

impl Action for Adopt {
    type Facts = Facts;
    /// The desk has one local user. A real one takes the principal from its session.
    type Principal = ();

    fn verify(&self, _: &Context, facts: &Facts, findings: &mut Findings) {
        findings.require(
            facts.is_open,
            "",
            "decided",
            "expected an enquiry that has not been decided yet",
        );
    }

    fn authorize(&self, (): &(), _: &Facts, _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }
}
