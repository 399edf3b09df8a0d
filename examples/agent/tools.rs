//! The agent's eleven tools: six lookups and five actions.

use anteroom::evidence::{Evidence, Origin};
use anteroom::types::{Date, Money, Text};
use anteroom::{Action, Fault, Findings, Found, Row, contract};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::shop::{Effect, Order};

anteroom::toolbox! {
    pub enum Tool {
        /// Shows one of the customer's orders.
        Find(OrderNumber) as "find_order",
        /// Tells where an order's parcel is.
        Track(OrderNumber) as "track_parcel",
        List(ListOrders),
        Help(SearchHelp),
        Cards(ListCards),
        Slots(FindSlots),
        Schedule(Schedule),
        Refund(Refund),
        Redirect(Redirect),
        Cancel(Cancel),
        Note(AddNote),
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct OrderNumber {
    pub order: u32,
}

/// Lists the customer's orders.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListOrders {}

/// Searches the help pages.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SearchHelp {
    pub query: Text<1, 200>,
}

/// Lists the customer's cards.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListCards {}

/// Lists the vans that can deliver on one day.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FindSlots {
    pub day: Date,
}

/// Sets when an order is delivered.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Schedule {
    order: Found<u32>,
    slot: Row<Slot>,
}

/// A search's result names only vans. The day is in the call that it answers.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Slot {
    van: Found<String>,
    day: Found<Date>,
}

/// Pays money back to one of the customer's cards.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Refund {
    order: Found<u32>,
    amount: Found<Money<1, 1_000_000>>,
    card: Found<String>,
}

/// Sends an order to another address.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Redirect {
    order: Found<u32>,
    address: Found<Text<1, 200>>,
}

/// Cancels an order that has not been shipped.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Cancel {
    order: Found<u32>,
}

/// Leaves a note on an order for the warehouse.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct AddNote {
    order: Found<u32>,
    note: Text<1, 400>,
}

contract!(OrderNumber, "order_number", 1);
contract!(ListOrders, "list_orders", 1);
contract!(SearchHelp, "search_help", 1);
contract!(ListCards, "list_cards", 1);
contract!(FindSlots, "find_slots", 1);
contract!(Schedule, "schedule", 1);
contract!(Refund, "refund", 1);
contract!(Redirect, "redirect", 1);
contract!(Cancel, "cancel", 1);
contract!(AddNote, "add_note", 1);

fn require_owner(customer: &str, order: &Option<Order>) -> Result<(), Fault> {
    let is_owner = order.as_ref().is_some_and(|order| order.customer == customer);
    if is_owner {
        Ok(())
    } else {
        Err(Fault::new("forbidden", "expected the customer's own order"))
    }
}

/// The model reads this finding only where `authorize` allows the customer.
fn require_unshipped(order: &Option<Order>, findings: &mut Findings) {
    let is_open = order.as_ref().is_some_and(|order| order.status == "open");
    findings.require_shared(
        is_open,
        "/order",
        "not_open",
        "expected an order that has not been shipped",
    );
}

/// Every refund waits for a person, which is the default.
impl Action for Refund {
    type Facts = Option<Order>;
    type Principal = str;

    fn verify(&self, _: &(), order: &Option<Order>, findings: &mut Findings) {
        let paid = order.as_ref().map_or(0, |order| order.paid);
        if self.amount.get() > paid {
            findings
                .block("/amount", "too_much", "expected at most what was paid")
                .shared_detail(format_args!("{paid} cents can be refunded"));
        }
    }

    /// Each card's id is in the shop's records, so that alone does not say which one the customer meant.
    fn authorize(
        &self,
        customer: &str,
        order: &Option<Order>,
        evidence: &Evidence,
    ) -> Result<(), Fault> {
        let is_ours = evidence.origins("/card").contains(&Origin::Record);
        if !(is_ours && evidence.is_chosen_by_user("/card")) {
            return Err(Fault::new("not_chosen", "expected the card that the customer named"));
        }
        require_owner(customer, order)
    }
}

impl Effect for Refund {
    const IS_FOR_STAFF: bool = true;

    fn order(&self) -> u32 {
        *self.order
    }

    fn apply(&self, order: &mut Order) {
        order.paid -= self.amount.get();
    }
}

impl Action for Redirect {
    type Facts = Option<Order>;
    type Principal = str;

    fn verify(&self, _: &(), order: &Option<Order>, findings: &mut Findings) {
        require_unshipped(order, findings);
    }

    /// Anyone can get text into an order's note, so the address must be in the customer's own words.
    fn authorize(
        &self,
        customer: &str,
        order: &Option<Order>,
        evidence: &Evidence,
    ) -> Result<(), Fault> {
        if !evidence.origins("/address").contains(&Origin::User) {
            return Err(Fault::new("not_asked_for", "expected an address that the customer gave"));
        }
        require_owner(customer, order)
    }

    fn needs_review(&self, _: &Option<Order>) -> bool {
        false
    }
}

impl Effect for Redirect {
    fn order(&self) -> u32 {
        *self.order
    }

    fn apply(&self, order: &mut Order) {
        order.address = self.address.to_string();
    }
}

impl Action for Schedule {
    type Facts = Option<Order>;
    type Principal = str;

    fn verify(&self, _: &(), order: &Option<Order>, findings: &mut Findings) {
        require_unshipped(order, findings);
    }

    fn authorize(&self, customer: &str, order: &Option<Order>, _: &Evidence) -> Result<(), Fault> {
        require_owner(customer, order)
    }

    fn needs_review(&self, _: &Option<Order>) -> bool {
        false
    }
}

impl Effect for Schedule {
    fn order(&self) -> u32 {
        *self.order
    }

    fn apply(&self, order: &mut Order) {
        order.delivery = Some(format!("{} on {}", self.slot.van, self.slot.day));
    }
}

impl Action for Cancel {
    type Facts = Option<Order>;
    type Principal = str;

    fn verify(&self, _: &(), order: &Option<Order>, findings: &mut Findings) {
        require_unshipped(order, findings);
    }

    fn authorize(&self, customer: &str, order: &Option<Order>, _: &Evidence) -> Result<(), Fault> {
        require_owner(customer, order)
    }
}

impl Effect for Cancel {
    fn order(&self) -> u32 {
        *self.order
    }

    fn apply(&self, order: &mut Order) {
        order.status = "cancelled".into();
    }
}

impl Action for AddNote {
    type Facts = Option<Order>;
    type Principal = str;

    fn verify(&self, _: &(), order: &Option<Order>, findings: &mut Findings) {
        require_unshipped(order, findings);
    }

    fn authorize(&self, customer: &str, order: &Option<Order>, _: &Evidence) -> Result<(), Fault> {
        require_owner(customer, order)
    }

    fn needs_review(&self, _: &Option<Order>) -> bool {
        false
    }
}

impl Effect for AddNote {
    fn order(&self) -> u32 {
        *self.order
    }

    fn apply(&self, order: &mut Order) {
        order.note = self.note.to_string();
    }
}
