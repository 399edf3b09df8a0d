//! Assigning a ticket on a real database, exactly once.
//!
//! `cargo run --example ticket` uses a temporary SQLite file. With `DATABASE_URL` set, it uses that
//! PostgreSQL database, and leaves its rows there in tables named `ticket_*`.

mod assign;
#[path = "../common/mod.rs"]
mod common;
#[cfg(test)]
mod model;
#[cfg(test)]
mod races;
mod store;

use std::time::SystemTime;

use anteroom::repair::Attempt;
use anteroom::{Request, Sources};
use serde_json::{Value, json};
use sqlx::AnyPool;

use crate::assign::{Assign, Session};
use crate::store::{Error, Outcome};

/// A database with a workspace that no other run uses.
struct World {
    pool: AnyPool,
    url: String,
    workspace: String,
    _folder: tempfile::TempDir,
}

impl World {
    async fn new() -> Result<Self, Box<dyn std::error::Error>> {
        // PostgreSQL does not let two sessions create one table at the same moment.
        static SEEDING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        let _alone = SEEDING.lock().await;
        let folder = tempfile::tempdir()?;
        let sqlite =
            || format!("sqlite://{}?mode=rwc", folder.path().join("tickets.sqlite").display());
        let url = std::env::var("DATABASE_URL").unwrap_or_else(|_| sqlite());
        let workspace =
            format!("w{}-{}", std::process::id(), SystemTime::UNIX_EPOCH.elapsed()?.as_nanos());
        let pool = store::connect(&url).await?;
        store::seed(&pool, &workspace).await?;
        Ok(Self { pool, url, workspace, _folder: folder })
    }
}

fn request(operation: &str) -> Request<Assign> {
    Request::for_operation(operation, (), Sources::new())
}

fn proposal(ticket: impl Into<Value>, member: &str) -> String {
    json!({"action": "assign_ticket", "ticket_id": ticket.into(), "member_id": member}).to_string()
}

/// Takes a model's attempts, in order, as far as they go. The reviewer here declines everything.
async fn submit(
    pool: &AnyPool,
    caller: &Session,
    operation: &str,
    attempts: &[String],
) -> Result<String, Error> {
    let mut repair = request(operation).repair(3);
    let mut outcome = Ok("nothing was sent".into());
    for attempt in attempts {
        outcome = match repair.submit(attempt) {
            Attempt::Retry(feedback) => Ok(format!(
                "retry after {}: {}",
                feedback.stage(),
                feedback.findings().iter().map(|f| f.code()).collect::<Vec<_>>().join(", ")
            )),
            Attempt::Rejected(rejection) => Err(rejection),
            Attempt::Checked(checked) => {
                match store::handle(pool, caller, operation, checked).await {
                    Ok(Outcome::Written(transaction, receipt)) => transaction
                        .commit()
                        .await
                        .map(|()| Ok(format!("done: {}", receipt.result())))?,
                    Ok(Outcome::Replayed(receipt)) => {
                        Ok(format!("done before: {}", receipt.result()))
                    }
                    Ok(Outcome::NeedsReview(pending)) => {
                        let closed =
                            store::decline(pool, &caller.workspace, &pending, "grace").await?;
                        let end = if closed { "declined" } else { "ended before" };
                        Ok(match pending.audit().repaired.join(", ").as_str() {
                            "" => format!("sent to review as a whole, {end}"),
                            paths => format!("sent to review, repaired at {paths}, {end}"),
                        })
                    }
                    Err(Error::Rejected(rejection)) => Err(rejection),
                    Err(other) => return Err(other),
                }
            }
        };
    }
    Ok(common::brief(outcome))
}

async fn cases(world: &World) -> Result<Vec<(&'static str, String)>, Error> {
    let (good, omitted) = (
        proposal("T-42", "M-7"),
        json!({"action": "assign_ticket", "ticket_id": "T-43"}).to_string(),
    );
    let cases = [
        ("the member omitted", "ada", "op-1", vec![omitted.clone()]),
        ("an empty ticket", "ada", "op-1", vec![proposal("", "M-7")]),
        ("a wrong type", "ada", "op-1", vec![proposal(42, "M-7")]),
        ("an extra role", "ada", "op-1", vec![good.replace('}', r#","role":"admin"}"#)]),
        ("another workspace's ticket", "ada", "op-1", vec![proposal("T-99", "M-7")]),
        ("an ineligible member", "ada", "op-1", vec![proposal("T-42", "M-9")]),
        ("a closed ticket", "ada", "op-1", vec![proposal("T-7", "M-7")]),
        ("a forbidden caller", "guest", "op-1", vec![good.clone()]),
        ("an accepted one", "ada", "op-1", vec![good.clone()]),
        ("the same again", "ada", "op-1", vec![good.clone()]),
        ("the same, from a colleague", "bob", "op-1", vec![good]),
        ("its id, for another member", "ada", "op-1", vec![proposal("T-42", "M-8")]),
        ("a repair after no JSON", "ada", "op-2", vec!["Sure!".into(), proposal("T-42", "M-8")]),
        (
            "a repair that adds a value",
            "ada",
            "op-3",
            vec![omitted.clone(), proposal("T-43", "M-7")],
        ),
        ("the declined one, sent again", "ada", "op-3", vec![proposal("T-43", "M-7")]),
        ("its id, for another ticket", "ada", "op-3", vec![proposal("T-42", "M-7")]),
        ("a repair that swaps the ticket", "ada", "op-4", vec![omitted, proposal("T-42", "M-7")]),
    ];
    let mut outcomes = Vec::new();
    for (case, user, operation, attempts) in cases {
        let (workspace, may_assign) = (world.workspace.clone(), user != "guest");
        let caller = Session { workspace, user: user.into(), may_assign };
        outcomes.push((case, submit(&world.pool, &caller, operation, &attempts).await?));
    }
    Ok(outcomes)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let world = World::new().await?;
    for (case, outcome) in cases(&world).await? {
        println!("{case:32} {outcome}");
    }
    let database = world.url.split(':').next().unwrap_or_default();
    println!(
        "\nAssignments written to {database}: {}",
        store::effects(&world.pool, &world.workspace).await?
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn each_case_ends_at_its_stage() {
        let world = World::new().await.unwrap();
        let outcomes: Vec<_> =
            cases(&world).await.unwrap().into_iter().map(|(_, outcome)| outcome).collect();
        let expected = [
            "retry after schema: missing_field",
            "retry after schema: invalid_value",
            "retry after schema: wrong_type",
            "retry after schema: unknown_field",
            "reference: no_such_ticket",
            "reference: not_eligible",
            "reference: ticket_closed",
            "authorization: forbidden",
            r#"done: "T-42 assigned to M-7""#,
            r#"done before: "T-42 assigned to M-7""#,
            "execution: operation_conflict",
            "execution: operation_conflict",
            "sent to review as a whole, declined",
            "sent to review, repaired at /member_id, declined",
            "review: declined",
            "execution: operation_conflict",
            "repair: drifted",
        ];
        assert_eq!(outcomes, expected);
        assert_eq!(store::effects(&world.pool, &world.workspace).await.unwrap(), 1);
    }

    #[test]
    fn every_near_miss_is_caught() -> Result<(), anteroom::testing::Failure> {
        anteroom::testing::Kit::new(&request("op"), &proposal("T-42", "M-7")).run().map(drop)
    }
}
