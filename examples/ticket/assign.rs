//! The action: what a model may propose, what must be true, and who may do it.

use anteroom::action::Caller;
use anteroom::evidence::Evidence;
use anteroom::types::Text;
use anteroom::{Action, Contract, Fault, Findings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Assign {
    pub action: Name,
    pub ticket_id: Text<1, 40>,
    pub member_id: Text<1, 40>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Name {
    AssignTicket,
}

impl Contract for Assign {
    const NAME: &str = "assign_ticket";
    const VERSION: u32 = 1;
    type Context = ();
}

/// What the caller's own workspace holds. Another workspace's records are simply not found.
#[derive(Clone, Serialize)]
pub struct Facts {
    pub ticket: Option<Ticket>,
    pub member_is_eligible: Option<bool>,
}

#[derive(Clone, Serialize)]
pub struct Ticket {
    pub is_open: bool,
    pub revision: i64,
}

/// From the application's session, never from the model.
pub struct Session {
    pub workspace: String,
    pub user: String,
    pub may_assign: bool,
}

/// Rights are no part of the id: they may change while a review waits.
impl Caller for Session {
    fn caller_id(&self) -> String {
        (&self.workspace, &self.user).caller_id()
    }
}

impl Action for Assign {
    type Facts = Facts;
    type Principal = Session;

    fn verify(&self, (): &(), facts: &Facts, findings: &mut Findings) {
        match &facts.ticket {
            None => {
                findings.add("/ticket_id", "no_such_ticket", "expected a ticket of this workspace")
            }
            Some(ticket) => findings.require(
                ticket.is_open,
                "/ticket_id",
                "ticket_closed",
                "expected an open ticket",
            ),
        }
        match facts.member_is_eligible {
            None => {
                findings.add("/member_id", "no_such_member", "expected a member of this workspace")
            }
            Some(is_eligible) => findings.require(
                is_eligible,
                "/member_id",
                "not_eligible",
                "expected a member who takes tickets",
            ),
        }
    }

    fn authorize(&self, caller: &Session, _: &Facts, _: &Evidence) -> Result<(), Fault> {
        if caller.may_assign {
            Ok(())
        } else {
            Err(Fault::new("forbidden", "expected a caller who may assign tickets"))
        }
    }

    fn needs_review(&self, _: &Facts) -> bool {
        false
    }
}
