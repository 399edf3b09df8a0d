//! The desk's records and decisions. Each change is one transaction that holds SQLite's write lock.

use std::path::Path;
use std::time::{Duration, SystemTime};

use anteroom::action::{Begin, Decision, PendingReview, Permit, Receipt};
use anteroom::inquiry::Context;
use anteroom::{Checked, Fault, Rejection, Request, Sources, code};
use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::{Digest, Sha256};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{SqliteConnection, SqlitePool, query, query_as};

use crate::adopt::{Adopt, Facts};
use crate::form::{Typed, unquoted};

const REVIEWER: &str = "local";
const APPROVAL_LASTS: Duration = Duration::from_secs(600);

const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS enquiries (
        id TEXT PRIMARY KEY, received_on TEXT NOT NULL, text TEXT NOT NULL, response TEXT NOT NULL,
        state TEXT NOT NULL, pending TEXT, decision TEXT, receipt TEXT);
    CREATE TABLE IF NOT EXISTS adopted (
        id TEXT PRIMARY KEY, category TEXT NOT NULL, pages INTEGER, deadline TEXT, summary TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS last_forms (id TEXT PRIMARY KEY, digest TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS reviewed_texts (id TEXT PRIMARY KEY, reviewed_text TEXT NOT NULL);";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error("There is no such enquiry.")]
    NotFound,
    #[error("This enquiry was already {0}, from another page. That decision stands.")]
    Closed(String),
    #[error("The customer changed the text after this page was loaded. Look at it again.")]
    TextChanged,
    #[error("The fields hold the same values and quotes as before.")]
    Unchanged,
    #[error("The enquiry was edited after this page was loaded. Look at it again.")]
    Superseded,
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Stored(#[from] serde_json::Error),
    #[error(transparent)]
    Context(#[from] Fault),
}

pub type Result<T = ()> = std::result::Result<T, Error>;

/// What a form asks for.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Approve,
    Decline,
    /// Takes a blocked enquiry off the queue.
    Dismiss,
    /// Changes the values, or corrects those of a blocked enquiry.
    Edit,
    /// Reviews the proposal, with any edit, against a text that has changed.
    Again,
    /// Stands in for a customer who changes their enquiry.
    Amend,
}

pub struct Enquiry {
    pub id: String,
    pub received_on: String,
    pub text: String,
    /// The text that the pending review is of, if the customer has changed it since.
    pub reviewed_text: Option<String>,
    pub response: String,
    /// "open", "blocked", "adopted", "declined" or "dismissed".
    pub state: String,
    pub pending: Option<PendingReview>,
    receipt: Option<Receipt>,
}

/// An enquiry's id, category, pages, deadline and summary.
pub type Adopted = (String, String, Option<i64>, Option<String>, String);

impl Enquiry {
    /// Built from the record as it is now, so that a changed text shows.
    pub fn request(&self) -> Result<Request<Adopt>> {
        let context =
            Context { inquiry_id: self.id.parse()?, received_on: self.received_on.parse()? };
        Ok(Request::new(context, Sources::new().user("brief-01", &self.text))
            .with_operation(format!("adopt-{}", self.id)))
    }

    fn facts(&self) -> Facts {
        Facts { is_open: self.is_waiting() }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(&*self.state, "open" | "blocked")
    }

    /// Whether the text is no longer the one that the pending review is of.
    pub fn is_stale(&self) -> bool {
        let resumed = self.pending.as_ref().zip(self.request().ok());
        let rejection = resumed.and_then(|(pending, request)| request.resume(pending).err());
        rejection.is_some_and(|it| it.findings().iter().any(|it| it.code() == code::STALE))
    }

    /// Identifies all that a page shows: the review, and then the text as it is now. Each form carries it.
    pub fn revision(&self) -> String {
        self.review_hash() + &hash(&self.text)
    }

    fn review_hash(&self) -> String {
        hash(&self.pending.as_ref().map(|pending| pending.digest().to_string()).unwrap_or_default())
    }

    /// Whether a form started from the proposal as it is now, whatever has become of the text.
    pub fn has_proposal_of(&self, form: &Typed) -> bool {
        form.get("review").starts_with(&self.review_hash())
    }

    /// Refuses a form that was loaded before the latest change.
    fn require_shown_by(&self, form: &Typed) -> Result {
        if !self.is_waiting() {
            Err(Error::Closed(self.state.clone()))
        } else if !self.has_proposal_of(form) {
            Err(Error::Superseded)
        } else if form.get("review") != self.revision() {
            Err(Error::TextChanged)
        } else {
            Ok(())
        }
    }

    /// A blocked enquiry has none.
    fn review(&self) -> Result<&PendingReview> {
        self.pending.as_ref().ok_or(Error::NotFound)
    }

    /// The proposal as the model or the last edit spelled it.
    pub fn latest(&self) -> &str {
        self.pending.as_ref().map_or(&self.response, PendingReview::proposal_json)
    }

    /// Null for a blocked response that is no JSON.
    pub fn proposal(&self) -> Value {
        serde_json::from_str(self.latest()).unwrap_or_default()
    }
}

/// 128 bits of SHA-256.
fn hash(text: &str) -> String {
    Sha256::digest(text).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}

#[derive(Clone)]
pub struct Desk(SqlitePool);

impl Desk {
    /// Opens the database, and takes in each bundled enquiry that it does not have yet.
    pub async fn open(path: &Path) -> Result<Self> {
        let desk = Self(
            SqlitePool::connect_with(
                SqliteConnectOptions::new().filename(path).create_if_missing(true),
            )
            .await?,
        );
        sqlx::raw_sql(TABLES).execute(&desk.0).await?;
        for (id, received_on, text, response) in
            serde_json::from_str::<Vec<(_, _, _, Value)>>(include_str!("enquiries.json"))?
        {
            let (response, state) = (response.to_string(), "open".into());
            desk.receive(Enquiry {
                id,
                received_on,
                text,
                reviewed_text: None,
                response,
                state,
                pending: None,
                receipt: None,
            })
            .await?;
        }
        Ok(desk)
    }

    async fn receive(&self, new: Enquiry) -> Result {
        let authorized = new
            .request()?
            .check(&new.response)
            .and_then(|checked| checked.verify(new.facts())?.authorize(&()));
        let pending = authorized
            .ok()
            .map(|authorized| serde_json::to_string(&authorized.pending_review()))
            .transpose()?;
        let insert = query("INSERT OR IGNORE INTO enquiries VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)");
        let state = if pending.is_some() { "open" } else { "blocked" };
        insert
            .bind(new.id)
            .bind(new.received_on)
            .bind(new.text)
            .bind(new.response)
            .bind(state)
            .bind(pending)
            .execute(&self.0)
            .await?;
        Ok(())
    }

    pub async fn all(&self) -> Result<Vec<Enquiry>> {
        select(&mut *self.0.acquire().await?, None).await
    }

    pub async fn get(&self, id: &str) -> Result<Enquiry> {
        select(&mut *self.0.acquire().await?, Some(id)).await?.pop().ok_or(Error::NotFound)
    }

    pub async fn adopted(&self) -> Result<Vec<Adopted>> {
        Ok(query_as("SELECT * FROM adopted ORDER BY id").fetch_all(&self.0).await?)
    }

    /// Carries out a form. The second post of a double click changes nothing and succeeds like the
    /// first. A form from another tab is no such repeat, since each page has a `page` number of its own.
    pub async fn take(&self, id: &str, step: Step, form: &Typed) -> Result {
        let mut transaction = self.0.begin_with("BEGIN IMMEDIATE").await?;
        let db = &mut *transaction;
        let enquiry = select(db, Some(id)).await?.pop().ok_or(Error::NotFound)?;
        let digest = hash(&format!("{step:?} {}", serde_json::to_string(form)?));
        let repeat = query("SELECT 1 FROM last_forms WHERE id = ? AND digest = ?");
        if repeat.bind(id).bind(&digest).fetch_optional(&mut *db).await?.is_some() {
            return Ok(());
        }
        enquiry.require_shown_by(form)?;
        match step {
            Step::Approve => approve(db, &enquiry, form).await?,
            Step::Decline => {
                // The receipt closes the operation, whatever becomes of the enquiry's state.
                let decision = enquiry.review()?.decline(REVIEWER);
                close(db, id, "declined", Some(&decision), decision.decline_receipt()).await?;
            }
            Step::Dismiss if enquiry.state == "blocked" => {
                close(db, id, "dismissed", None, None).await?;
            }
            Step::Dismiss => return Err(Error::NotFound),
            Step::Edit | Step::Again => {
                let verified = revised(&enquiry, step, form)?.verify(enquiry.facts())?;
                let pending = serde_json::to_string(&verified.authorize(&())?.pending_review())?;
                let update = query("UPDATE enquiries SET pending = ?, state = 'open' WHERE id = ?");
                update.bind(pending).bind(id).execute(&mut *db).await?;
                query("DELETE FROM reviewed_texts WHERE id = ?").bind(id).execute(&mut *db).await?;
            }
            Step::Amend => {
                let keep = query("INSERT OR IGNORE INTO reviewed_texts VALUES (?, ?)");
                keep.bind(id).bind(&enquiry.text).execute(&mut *db).await?;
                let update = query("UPDATE enquiries SET text = ? WHERE id = ?");
                let text = form.get("text").replace("\r\n", "\n");
                update.bind(text).bind(id).execute(&mut *db).await?;
            }
        }
        let remember = query("INSERT OR REPLACE INTO last_forms VALUES (?, ?)");
        remember.bind(id).bind(digest).execute(db).await?;
        Ok(transaction.commit().await?)
    }
}

/// The proposal with what was typed, which goes up for review in place of the old one.
fn revised(enquiry: &Enquiry, step: Step, form: &Typed) -> Result<Checked<Adopt>> {
    let (request, proposal) = (enquiry.request()?, enquiry.proposal());
    let mut edited = form.applied_to(&proposal);
    let (json, entered) = (edited.to_string(), unquoted(&edited));
    let entered: Vec<_> = entered.iter().map(String::as_str).collect();
    let Some(pending) = &enquiry.pending else {
        // A blocked enquiry has no review yet. Its quoted values start one, and the reviewer edits that.
        entered.iter().for_each(|path| _ = edited.pointer_mut(path).map(Value::take));
        let first = request.check(&edited)?.verify(enquiry.facts())?.authorize(&())?;
        return Ok(request.enter(&first.pending_review(), &json, &entered)?);
    };
    Ok(match (step, form.differences(&proposal).is_empty()) {
        (Step::Again, true) => request.review_again(pending)?,
        (Step::Again, false) => request.enter_again(pending, &json, &entered)?,
        (_, true) => return Err(Error::Unchanged),
        (_, false) => request.enter(pending, &json, &entered)?,
    })
}

async fn approve(db: &mut SqliteConnection, enquiry: &Enquiry, form: &Typed) -> Result {
    let (pending, now) = (enquiry.review()?, SystemTime::now());
    let checked = enquiry.request()?.resume(pending)?;
    let decision = pending.approve(REVIEWER, &form.all("acknowledged"), now + APPROVAL_LASTS)?;
    let approved = checked.verify(enquiry.facts())?.authorize(&())?.approve(&decision, now)?;
    let Begin::Execute(permit) = approved.begin(enquiry.receipt.clone(), enquiry.facts(), now)?
    else {
        return Err(Error::Closed("adopted".into()));
    };
    let receipt = adopt(db, permit).await?;
    close(db, &enquiry.id, "adopted", Some(&decision), Some(receipt)).await
}

async fn close(
    db: &mut SqliteConnection,
    id: &str,
    state: &str,
    decision: Option<&Decision>,
    receipt: Option<Receipt>,
) -> Result {
    query("UPDATE enquiries SET state = ?, decision = ?, receipt = ? WHERE id = ?")
        .bind(state)
        .bind(decision.map(serde_json::to_string).transpose()?)
        .bind(receipt.as_ref().map(serde_json::to_string).transpose()?)
        .bind(id)
        .execute(db)
        .await?;
    Ok(())
}

/// The executor. It gives the receipt to store in the same transaction.
async fn adopt(db: &mut SqliteConnection, permit: Permit<Adopt>) -> Result<Receipt> {
    let Adopt(values) = permit.proposal();
    query("INSERT INTO adopted VALUES (?, ?, ?, ?, ?)")
        .bind(values.inquiry_id.as_str())
        .bind(serde_json::to_value(values.category)?.as_str())
        .bind(values.requested_pages.map(i64::from))
        .bind(values.deadline.map(|day| day.to_string()))
        .bind(values.summary.as_str())
        .execute(db)
        .await?;
    Ok(permit.finish("adopted"))
}

async fn select(db: &mut SqliteConnection, only: Option<&str>) -> Result<Vec<Enquiry>> {
    fn stored<T: DeserializeOwned>(json: Option<String>) -> Result<Option<T>> {
        Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
    }
    let select = "SELECT id, received_on, text, reviewed_text, response, state, pending, receipt
        FROM enquiries LEFT JOIN reviewed_texts USING (id) WHERE id = coalesce(?, id) ORDER BY id";
    let enquiry = |(id, received_on, text, reviewed_text, response, state, pending, receipt)| {
        Ok(Enquiry {
            id,
            received_on,
            text,
            reviewed_text,
            response,
            state,
            pending: stored(pending)?,
            receipt: stored(receipt)?,
        })
    };
    query_as(select).bind(only).fetch_all(db).await?.into_iter().map(enquiry).collect()
}
