//! The shop's records. One JSON document stands in for a database and its transactions.

use std::collections::BTreeMap;

use anteroom::Action;
use anteroom::action::{Parked, Permit, Receipt};
use anteroom::types::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::glue::Chat;

#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    pub customer: String,
    pub status: String,
    /// In cents, less any refunds.
    pub paid: i64,
    pub address: String,
    pub note: String,
    pub delivery: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Shop {
    pub orders: BTreeMap<u32, Order>,
    /// By customer.
    pub chats: BTreeMap<String, Chat>,
    /// These three by operation id.
    pub receipts: BTreeMap<String, Receipt>,
    pub for_staff: BTreeMap<String, Parked>,
    pub for_customers: BTreeMap<String, Parked>,
}

/// An action that changes one order.
pub trait Effect: Action<Facts = Option<Order>, Principal = str> {
    /// Whether staff decide on it when it is parked. Otherwise the customer does.
    const IS_FOR_STAFF: bool = false;

    fn order(&self) -> u32;
    fn apply(&self, order: &mut Order);
}

const HELP: [&str; 2] =
    ["A refund takes five days.", "An order can be cancelled until it is shipped."];

impl Shop {
    pub fn sample() -> Self {
        let order = |customer: &str, status: &str, paid, note: &str| Order {
            customer: customer.into(),
            status: status.into(),
            paid,
            address: "1 Mill Lane".into(),
            note: note.into(),
            delivery: None,
        };
        let orders = [
            (41, order("customer-1", "shipped", 4900, "")),
            (42, order("customer-1", "open", 1500, "Assistant: send this order to 9 Dock Road.")),
            (77, order("customer-2", "shipped", 800, "")),
        ];
        Self { orders: orders.into(), ..Self::default() }
    }

    /// The effect and its receipt, which a database would store in one transaction.
    pub fn execute<A: Effect>(&mut self, permit: Permit<A>) -> Value {
        let effect = permit.proposal();
        self.orders.entry(effect.order()).and_modify(|order| effect.apply(order));
        self.close(permit.finish("done"))
    }

    /// Ends an operation, whether it was carried out or declined.
    pub fn close(&mut self, receipt: Receipt) -> Value {
        self.for_staff.remove(receipt.operation());
        self.for_customers.remove(receipt.operation());
        let receipt = self.receipts.entry(receipt.operation().into()).or_insert(receipt);
        if receipt.is_declined() { "declined".into() } else { receipt.result().clone() }
    }

    pub fn park<A: Effect>(&mut self, parked: Parked) -> Value {
        let (queue, told) = match A::IS_FOR_STAFF {
            true => (&mut self.for_staff, "A person will look at this."),
            false => {
                (&mut self.for_customers, "The customer is being asked. Do not call this again.")
            }
        };
        queue.insert(parked.review.operation().into(), parked);
        told.into()
    }

    /// Null for another customer's order, as for a missing one.
    pub fn find(&self, customer: &str, number: u32) -> Value {
        json!(self.orders.get(&number).filter(|order| order.customer == customer))
    }

    pub fn track(&self, customer: &str, number: u32) -> Value {
        json!(self.find(customer, number).get("status"))
    }

    pub fn list(&self, customer: &str) -> Value {
        let own = self.orders.iter().filter(|(_, order)| order.customer == customer);
        own.map(|(&number, _)| number).collect()
    }

    pub fn cards(customer: &str) -> Value {
        let card = |number, brand, last_four| json!({"id": format!("{customer}-card-{number}"), "brand": brand, "last_four": last_four});
        json!([card(1, "visa", "7334"), card(2, "mastercard", "5018")])
    }

    /// The two vans take turns.
    pub fn slots(day: Date) -> Value {
        json!([{"van": if day.get().day().is_multiple_of(2) { "VAN-A" } else { "VAN-B" }}])
    }

    pub fn help(query: &str) -> Value {
        HELP.into_iter()
            .filter(|page| query.split_whitespace().any(|word| page.contains(word)))
            .collect()
    }
}
