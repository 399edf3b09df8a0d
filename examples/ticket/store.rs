//! The application's side: its tables, and the transaction that makes an effect happen once.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::SystemTime;

use anteroom::action::{Approved, Begin, Decision, PendingReview, Permit, Receipt, Route};
use anteroom::{Checked, Rejection};
use sqlx::{Any, AnyConnection, AnyPool, Transaction, query, query_as, query_scalar};

use crate::assign::{Assign, Facts, Session, Ticket};

/// `ticket_assignments` has no unique key on purpose: a second effect would show in it.
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS ticket_tickets (
        workspace TEXT, id TEXT, is_open BIGINT NOT NULL, revision BIGINT NOT NULL, assignee TEXT, PRIMARY KEY (workspace, id));
    CREATE TABLE IF NOT EXISTS ticket_members (workspace TEXT, id TEXT, is_eligible BIGINT NOT NULL, PRIMARY KEY (workspace, id));
    CREATE TABLE IF NOT EXISTS ticket_assignments (workspace TEXT NOT NULL, ticket TEXT NOT NULL, member TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS ticket_receipts (workspace TEXT, operation TEXT, receipt TEXT NOT NULL, PRIMARY KEY (workspace, operation));";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Stored(#[from] serde_json::Error),
}

pub enum Outcome {
    /// It is written, and takes effect when this commits.
    Written(Transaction<'static, Any>, Receipt),
    Replayed(Receipt),
    NeedsReview(PendingReview),
}

pub async fn connect(url: &str) -> Result<AnyPool, Error> {
    sqlx::any::install_default_drivers();
    Ok(AnyPool::connect(url).await?)
}

/// Makes the tables, and a workspace with a few records, beside another one.
pub async fn seed(pool: &AnyPool, workspace: &str) -> Result<(), Error> {
    sqlx::raw_sql(TABLES).execute(pool).await?;
    let tickets = "INSERT INTO ticket_tickets (workspace, id, is_open, revision)
                   VALUES ($1, 'T-42', 1, 1), ($1, 'T-43', 1, 1), ($1, 'T-7', 0, 1), ($1 || '-other', 'T-99', 1, 1)";
    query(tickets).bind(workspace).execute(pool).await?;
    query("INSERT INTO ticket_members VALUES ($1, 'M-7', 1), ($1, 'M-8', 1), ($1, 'M-9', 0)")
        .bind(workspace)
        .execute(pool)
        .await?;
    Ok(())
}

pub async fn effects(pool: &AnyPool, workspace: &str) -> Result<i64, Error> {
    Ok(query_scalar("SELECT count(*) FROM ticket_assignments WHERE workspace = $1")
        .bind(workspace)
        .fetch_one(pool)
        .await?)
}

pub async fn handle(
    pool: &AnyPool,
    caller: &Session,
    operation: &str,
    checked: Checked<Assign>,
) -> Result<Outcome, Error> {
    let now = SystemTime::now();
    match prepare(pool, caller, operation, checked, None, now).await? {
        Break(outcome) => Ok(outcome),
        Continue(approved) => transact(pool, &caller.workspace, operation, approved, now).await,
    }
}

/// All that needs no lock. Pass a decision if the proposal is back from review.
pub async fn prepare(
    pool: &AnyPool,
    caller: &Session,
    operation: &str,
    checked: Checked<Assign>,
    decision: Option<&Decision>,
    now: SystemTime,
) -> Result<ControlFlow<Outcome, Approved<Assign>>, Error> {
    let workspace = &caller.workspace;
    let (facts, stored) =
        load(&mut *pool.acquire().await?, workspace, operation, checked.proposal()).await?;
    if let Some(replay) = checked.replay(caller, stored)? {
        return Ok(Break(Outcome::Replayed(replay.receipt)));
    }
    let authorized = checked.verify(facts)?.authorize(caller)?;
    Ok(match decision {
        Some(decision) => Continue(authorized.approve(decision, now)?),
        None => match authorized.route() {
            Route::Review(pending) => Break(Outcome::NeedsReview(pending)),
            Route::Approved(approved) => Continue(approved),
        },
    })
}

/// Closes a declined operation, so that its proposal cannot come again and go through on the waiver.
/// Gives false if the operation had ended already.
pub async fn decline(
    pool: &AnyPool,
    workspace: &str,
    pending: &PendingReview,
    reviewer: &str,
) -> Result<bool, Error> {
    let Some(receipt) = pending.decline(reviewer).decline_receipt() else { return Ok(false) };
    let stored = query("INSERT INTO ticket_receipts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING")
        .bind(workspace)
        .bind(receipt.operation())
        .bind(serde_json::to_string(&receipt)?)
        .execute(pool)
        .await?;
    Ok(stored.rows_affected() == 1)
}

pub async fn transact(
    pool: &AnyPool,
    workspace: &str,
    operation: &str,
    approved: Approved<Assign>,
    now: SystemTime,
) -> Result<Outcome, Error> {
    let mut transaction = pool.begin().await?;
    // Claiming the receipt's unique key comes first. A rival with the same operation id waits here
    // until this transaction ends, and then finds the receipt.
    let claim = "INSERT INTO ticket_receipts VALUES ($1, $2, '') ON CONFLICT DO NOTHING";
    query(claim).bind(workspace).bind(operation).execute(&mut *transaction).await?;
    // An update that changes nothing locks a row in either database, so the facts stay as they are read.
    let Assign { ticket_id, member_id, .. } = approved.proposal();
    for (lock, id) in [
        ("UPDATE ticket_tickets SET id = id WHERE workspace = $1 AND id = $2", ticket_id),
        ("UPDATE ticket_members SET id = id WHERE workspace = $1 AND id = $2", member_id),
    ] {
        query(lock).bind(workspace).bind(id.as_str()).execute(&mut *transaction).await?;
    }
    let (facts, stored) = load(&mut transaction, workspace, operation, approved.proposal()).await?;
    match approved.begin(stored, facts, now)? {
        Begin::Replay(replay) => Ok(Outcome::Replayed(replay.receipt)),
        Begin::Execute(permit) => {
            let receipt = execute(&mut transaction, workspace, permit).await?;
            Ok(Outcome::Written(transaction, receipt))
        }
    }
}

/// The executor. It takes a permit, so nothing else can reach it.
async fn execute(
    db: &mut AnyConnection,
    workspace: &str,
    permit: Permit<Assign>,
) -> Result<Receipt, Error> {
    let (ticket, member) =
        (permit.proposal().ticket_id.to_string(), permit.proposal().member_id.to_string());
    for statement in [
        "UPDATE ticket_tickets SET assignee = $3, revision = revision + 1 WHERE workspace = $1 AND id = $2",
        "INSERT INTO ticket_assignments VALUES ($1, $2, $3)",
    ] {
        query(statement).bind(workspace).bind(&ticket).bind(&member).execute(&mut *db).await?;
    }
    let receipt = permit.finish(format!("{ticket} assigned to {member}"));
    let store = "UPDATE ticket_receipts SET receipt = $3 WHERE workspace = $1 AND operation = $2";
    query(store)
        .bind(workspace)
        .bind(receipt.operation())
        .bind(serde_json::to_string(&receipt)?)
        .execute(db)
        .await?;
    Ok(receipt)
}

/// The receipt is read after the facts. If there is none, the facts are from before the effect.
pub async fn load(
    db: &mut AnyConnection,
    workspace: &str,
    operation: &str,
    proposal: &Assign,
) -> Result<(Facts, Option<Receipt>), Error> {
    // No record has a NUL in its id, and PostgreSQL would refuse the query.
    let id = |text: &str| text.replace('\0', "\u{FFFD}");
    let ticket =
        query_as("SELECT is_open, revision FROM ticket_tickets WHERE workspace = $1 AND id = $2");
    let ticket: Option<(i64, i64)> =
        ticket.bind(workspace).bind(id(&proposal.ticket_id)).fetch_optional(&mut *db).await?;
    let member =
        query_scalar("SELECT is_eligible FROM ticket_members WHERE workspace = $1 AND id = $2");
    let member: Option<i64> =
        member.bind(workspace).bind(id(&proposal.member_id)).fetch_optional(&mut *db).await?;
    let receipt = query_scalar(
        "SELECT receipt FROM ticket_receipts WHERE workspace = $1 AND operation = $2 AND receipt <> ''",
    );
    let receipt: Option<String> =
        receipt.bind(workspace).bind(operation).fetch_optional(db).await?;
    let facts = Facts {
        ticket: ticket.map(|(is_open, revision)| Ticket { is_open: is_open != 0, revision }),
        member_is_eligible: member.map(|is_eligible| is_eligible != 0),
    };
    Ok((facts, receipt.map(|json| serde_json::from_str(&json)).transpose()?))
}
