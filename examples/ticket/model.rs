//! The action and its executor under the test kits, on the real database.

use std::ops::ControlFlow::{Break, Continue};

use anteroom::Checked;
use anteroom::action::{Decision, PendingReview};
use anteroom::testing::{ActionKit, Call, ExecutorKit, ExecutorSummary, Failure};
use sqlx::{query, query_scalar};

use super::*;

type Answer<T> = Result<T, Box<dyn std::error::Error>>;

const OPERATION: &str = "op-1";

#[derive(Clone, Copy, PartialEq)]
enum Receipts {
    InTheTransaction,
    AfterTheCommit,
}

/// The kit is not async, and calls the executor again from inside a pause.
fn wait<T>(future: impl Future<Output = T>) -> T {
    tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(future))
}

fn ada(workspace: &str) -> Session {
    Session { workspace: workspace.into(), user: "ada".into(), may_assign: true }
}

/// `store::handle` and its commit, with the places between their steps marked.
async fn handle(
    (pool, workspace): (&AnyPool, &str),
    checked: Checked<Assign>,
    decision: Option<&Decision>,
    receipts: Receipts,
    call: &Call<'_>,
) -> Answer<Option<PendingReview>> {
    let now = call.now();
    let outcome =
        match store::prepare(pool, &ada(workspace), OPERATION, checked, decision, now).await? {
            Break(outcome) => outcome,
            Continue(approved) => {
                call.between("before the transaction")?;
                store::transact(pool, workspace, OPERATION, approved, now).await?
            }
        };
    let (mut transaction, receipt) = match outcome {
        Outcome::Written(transaction, receipt) => (transaction, receipt),
        Outcome::Replayed(_) => return Ok(None),
        Outcome::NeedsReview(pending) => return Ok(Some(pending)),
    };
    if receipts == Receipts::AfterTheCommit {
        let take_out = query("DELETE FROM ticket_receipts WHERE workspace = $1").bind(workspace);
        take_out.execute(&mut *transaction).await?;
    }
    call.in_transaction("before the commit")?;
    transaction.commit().await?;
    call.between("after the commit")?;
    if receipts == Receipts::AfterTheCommit {
        let store = query("INSERT INTO ticket_receipts VALUES ($1, $2, $3)");
        let receipt = serde_json::to_string(&receipt)?;
        store.bind(workspace).bind(OPERATION).bind(receipt).execute(pool).await?;
    }
    Ok(None)
}

/// Each sequence starts by putting one workspace back as it was seeded.
fn model(receipts: Receipts) -> Result<ExecutorSummary, Failure> {
    let World { pool, workspace, .. } = &wait(World::new()).unwrap();
    let request = request(OPERATION);
    let open = || {
        for reset in [
            "DELETE FROM ticket_assignments WHERE workspace = $1",
            "DELETE FROM ticket_receipts WHERE workspace = $1",
            "UPDATE ticket_tickets SET is_open = 1 WHERE workspace = $1 AND id <> 'T-7'",
        ] {
            wait(query(reset).bind(workspace).execute(pool)).unwrap();
        }
        workspace.clone()
    };
    let update = |statement: &'static str| {
        move |workspace: &String| {
            wait(query(statement).bind(workspace).execute(pool)).unwrap();
        }
    };
    let caller = ada(workspace);
    ExecutorKit::new(&request, proposal("T-42", "M-7"), proposal("T-43", "M-8"), &caller, open)
        .facts(|workspace, proposal| {
            let mut db = wait(pool.acquire()).unwrap();
            wait(store::load(&mut db, workspace, OPERATION, proposal)).unwrap().0
        })
        .effects(|workspace, proposal| {
            let count =
                "SELECT count(*) FROM ticket_assignments WHERE workspace = $1 AND ticket = $2";
            let count = query_scalar(count).bind(workspace).bind(proposal.ticket_id.as_str());
            let count: i64 = wait(count.fetch_one(pool)).unwrap();
            count.try_into().unwrap()
        })
        .submit(|workspace, checked, call| {
            wait(handle((pool, workspace), checked, None, receipts, call))
        })
        .decide(|workspace, pending, decision, call| match decision.decline_receipt() {
            Some(_) => Ok(wait(store::decline(pool, workspace, pending, "grace")).map(drop)?),
            None => {
                let checked = request.resume(pending)?;
                wait(handle((pool, workspace), checked, Some(decision), receipts, call)).map(drop)
            }
        })
        .moves(
            "the tickets close",
            update("UPDATE ticket_tickets SET is_open = 0 WHERE workspace = $1"),
        )
        .moves(
            "the tickets change",
            update("UPDATE ticket_tickets SET revision = revision + 1 WHERE workspace = $1"),
        )
        .with_cases(16)
        .run()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_executor_keeps_to_the_model() {
    let summary = model(Receipts::InTheTransaction).unwrap();
    let places = ["before the transaction", "before the commit", "after the commit"];
    assert_eq!(summary.crashed_at, places);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_receipt_that_is_stored_outside_the_transaction_is_caught() {
    let failure = model(Receipts::AfterTheCommit).unwrap_err();
    assert_eq!(failure.actual, "a second effect");
    let story = [
        "submit the example",
        "EFFECT of the example",
        "crash at \"after the commit\"",
        "submit the example",
        "EFFECT of the example",
    ];
    assert_eq!(failure.input, story.join("; "));
}

#[tokio::test(flavor = "multi_thread")]
async fn only_open_tickets_and_eligible_members_pass() -> Result<(), Failure> {
    let World { pool, workspace, .. } = &World::new().await.unwrap();
    let load = |proposal: &Assign| {
        let mut db = wait(pool.acquire()).unwrap();
        wait(store::load(&mut db, workspace, OPERATION, proposal)).unwrap().0
    };
    let example: Assign = serde_json::from_str(&proposal("T-42", "M-7")).unwrap();
    ActionKit::new(&request(OPERATION), &example, load(&example))
        .with_facts(load)
        .allows(&ada(workspace))
        .denies(&Session { user: "guest".into(), may_assign: false, ..ada(workspace) })
        .may_be("/ticket_id", |id| id == "T-43")
        .may_be("/member_id", |id| id == "M-8")
        .run()
        .map(drop)
}
