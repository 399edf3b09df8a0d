//! The desk's records and decisions. Each change is one transaction that holds SQLite's write lock.

use std::path::Path;
use std::time::{Duration, SystemTime};

use anteroom::action::{Begin, PendingReview, Permit};
use anteroom::inquiry::Context;
use anteroom::{Fault, Rejection, Request, Sources};
use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::{Digest, Sha256};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Sqlite, SqliteConnection, SqlitePool, Transaction, query, query_as};

use crate::adopt::{Adopt, Facts, Typed, unquoted};

const REVIEWER: &str = "local";
const APPROVAL_LASTS: Duration = Duration::from_secs(600);

const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS enquiries (
        id TEXT PRIMARY KEY, received_on TEXT NOT NULL, text TEXT NOT NULL, response TEXT NOT NULL,
        state TEXT NOT NULL, pending TEXT, decision TEXT, receipt TEXT);
    CREATE TABLE IF NOT EXISTS adopted (
        id TEXT PRIMARY KEY, category TEXT NOT NULL, pages INTEGER, deadline TEXT, summary TEXT NOT NULL);";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error("There is no such enquiry.")]
    NotFound,
    #[error("This enquiry is no longer open.")]
    Closed,
    #[error("The enquiry was edited after this page was loaded. Look at it again.")]
    Superseded,
    #[error("You have changed values. Press “Check the edit” before you approve them.")]
    UncheckedEdit,
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Stored(#[from] serde_json::Error),
    #[error(transparent)]
    Context(#[from] Fault),
}

pub type Result<T = ()> = std::result::Result<T, Error>;

pub struct Enquiry {
    pub id: String,
    received_on: String,
    pub text: String,
    pub response: String,
    /// "open", "blocked", "adopted" or "declined".
    pub state: String,
    pub pending: Option<PendingReview>,
    receipt: Option<anteroom::action::Receipt>,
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
        Facts { is_open: self.state == "open" }
    }

    /// Identifies all that a page shows: the review, and the text as it is now. Each form carries it.
    pub fn revision(&self) -> String {
        let review = self.pending.as_ref().map(|pending| pending.digest().to_string());
        let hash = Sha256::digest(review.unwrap_or_default() + &self.text);
        hash.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn is_shown_by(&self, form: &Typed) -> bool {
        form.get("review") == self.revision()
    }

    /// The pending review, if nothing has changed since the posted form was loaded.
    fn seen_in(&self, form: &Typed) -> Result<&PendingReview> {
        let pending = self.pending.as_ref().ok_or(Error::Closed)?;
        if self.is_shown_by(form) {
            return Ok(pending);
        }
        // If it is the text that has changed, anteroom says so.
        Err(self.request()?.resume(pending).map_or_else(Error::Rejected, |_| Error::Superseded))
    }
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

    async fn lock(&self, id: &str) -> Result<(Transaction<'static, Sqlite>, Enquiry)> {
        let mut transaction = self.0.begin_with("BEGIN IMMEDIATE").await?;
        let enquiry = select(&mut transaction, Some(id)).await?.pop().ok_or(Error::NotFound)?;
        Ok((transaction, enquiry))
    }

    pub async fn approve(&self, id: &str, form: &Typed) -> Result {
        let (mut transaction, enquiry) = self.lock(id).await?;
        let (pending, now) = (enquiry.seen_in(form)?, SystemTime::now());
        let checked = enquiry.request()?.resume(pending)?;
        if !form.differences(&checked.to_json()).is_empty() {
            return Err(Error::UncheckedEdit);
        }
        if checked.replay(&(), enquiry.receipt.clone())?.is_some() {
            return Ok(());
        }
        let decision =
            pending.approve(REVIEWER, &form.all("acknowledged"), now + APPROVAL_LASTS)?;
        let approved = checked.verify(enquiry.facts())?.authorize(&())?.approve(&decision, now)?;
        if let Begin::Execute(permit) =
            approved.begin(enquiry.receipt.clone(), enquiry.facts(), now)?
        {
            let receipt = adopt(&mut transaction, permit).await?;
            let update = query(
                "UPDATE enquiries SET state = 'adopted', decision = ?, receipt = ? WHERE id = ?",
            );
            update
                .bind(serde_json::to_string(&decision)?)
                .bind(receipt)
                .bind(id)
                .execute(&mut *transaction)
                .await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Puts the edited proposal up for review in place of the old one.
    pub async fn edit(&self, id: &str, form: &Typed) -> Result {
        let (mut transaction, enquiry) = self.lock(id).await?;
        let pending = enquiry.seen_in(form)?;
        let edited = form.applied_to(&serde_json::from_str(pending.proposal_json())?);
        let entered = unquoted(&serde_json::from_str(&edited)?);
        let entered: Vec<_> = entered.iter().map(String::as_str).collect();
        let checked = enquiry.request()?.enter(pending, &edited, &entered)?;
        let edited = serde_json::to_string(
            &checked.verify(enquiry.facts())?.authorize(&())?.pending_review(),
        )?;
        query("UPDATE enquiries SET pending = ? WHERE id = ?")
            .bind(edited)
            .bind(id)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    pub async fn decline(&self, id: &str, form: &Typed) -> Result {
        let (mut transaction, enquiry) = self.lock(id).await?;
        let decision = enquiry.seen_in(form)?.decline(REVIEWER);
        if enquiry.state == "adopted" {
            return Err(Error::Closed);
        }
        // The receipt closes the operation, whatever becomes of the enquiry's state.
        query("UPDATE enquiries SET state = 'declined', decision = ?, receipt = ? WHERE id = ?")
            .bind(serde_json::to_string(&decision)?)
            .bind(decision.decline_receipt().as_ref().map(serde_json::to_string).transpose()?)
            .bind(id)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    /// Stands in for a customer who changes their enquiry.
    pub async fn amend(&self, id: &str, form: &Typed) -> Result {
        let (mut transaction, enquiry) = self.lock(id).await?;
        enquiry.seen_in(form)?;
        if enquiry.state != "open" {
            return Err(Error::Closed);
        }
        query("UPDATE enquiries SET text = ? WHERE id = ?")
            .bind(form.get("text").replace("\r\n", "\n"))
            .bind(id)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }
}

/// The executor. It gives the receipt to store in the same transaction.
async fn adopt(db: &mut SqliteConnection, permit: Permit<Adopt>) -> Result<String> {
    let Adopt(values) = permit.proposal();
    query("INSERT INTO adopted VALUES (?, ?, ?, ?, ?)")
        .bind(values.inquiry_id.as_str())
        .bind(serde_json::to_value(values.category)?.as_str())
        .bind(values.requested_pages.map(i64::from))
        .bind(values.deadline.map(|day| day.to_string()))
        .bind(values.summary.as_str())
        .execute(db)
        .await?;
    Ok(serde_json::to_string(&permit.finish("adopted"))?)
}

async fn select(db: &mut SqliteConnection, only: Option<&str>) -> Result<Vec<Enquiry>> {
    fn stored<T: DeserializeOwned>(json: Option<String>) -> Result<Option<T>> {
        Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
    }
    let select = "SELECT id, received_on, text, response, state, pending, receipt FROM enquiries WHERE id = coalesce(?, id) ORDER BY id";
    let enquiry = |(id, received_on, text, response, state, pending, receipt)| {
        Ok(Enquiry {
            id,
            received_on,
            text,
            response,
            state,
            pending: stored(pending)?,
            receipt: stored(receipt)?,
        })
    };
    query_as(select).bind(only).fetch_all(db).await?.into_iter().map(enquiry).collect()
}
