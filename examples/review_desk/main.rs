//! A review desk: a queue, the review page, and approve, edit or decline.
//!
//! `cargo run --example review_desk [DATABASE] [PORT]` serves `review-desk.sqlite` on 127.0.0.1:8077.
//! It has no login, since it listens on loopback only. A real desk must authenticate its reviewers.

mod adopt;
#[cfg(test)]
mod browser;
mod changes;
mod desk;
mod enquiry;
mod faults;
mod fields;
mod form;
#[cfg(test)]
mod tests;
mod views;

use std::hash::{BuildHasher, RandomState};

use axum::Router;
use axum::extract::{Form, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use maud::Markup;

use crate::desk::{Desk, Error, Result, Step};
use crate::enquiry::Posted;
use crate::form::Typed;

#[tokio::main]
async fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let database = args.next().unwrap_or("review-desk.sqlite".into());
    let port: u16 = args.next().map_or(Ok(8077), |port| port.parse())?;
    let desk = Desk::open(database.as_ref()).await?;
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port)).await?;
    println!(
        "The desk is at http://{}, and keeps its records in {database}",
        listener.local_addr()?
    );
    Ok(axum::serve(listener, app(desk)).await?)
}

fn app(desk: Desk) -> Router {
    let queue = async |desk: State<Desk>| desk.all().await.map(|all| page(views::queue(&all)));
    let closed = async |desk: State<Desk>| desk.all().await.map(|all| page(views::closed(&all)));
    let adopted =
        async |desk: State<Desk>| desk.adopted().await.map(|rows| page(views::adopted(&rows)));
    Router::new()
        .route("/", get(queue))
        .route("/closed", get(closed))
        .route("/adopted", get(adopted))
        .route("/enquiries/{id}", get(show))
        .route("/enquiries/{id}/{step}", get(show_step).post(take))
        .layer(middleware::from_fn(guard))
        .layer(middleware::from_fn(finish))
        .with_state(desk)
}

fn page(markup: Markup) -> Html<String> {
    Html(markup.into_string())
}

async fn show(State(desk): State<Desk>, Path(id): Path<String>) -> Result<Html<String>> {
    enquiry::page(&desk.get(&id).await?, &Posted::default()).map(page)
}

/// Only editing has a page of its own. Any other address is one that a refused form left in the browser.
async fn show_step(
    State(desk): State<Desk>,
    Path((id, step)): Path<(String, Step)>,
) -> Result<Response> {
    let enquiry = desk.get(&id).await?;
    if step != Step::Edit || !enquiry.is_waiting() {
        return Ok(Redirect::to(&format!("/enquiries/{}", enquiry.id)).into_response());
    }
    let posted = Posted { is_editing: true, ..Posted::default() };
    Ok(page(enquiry::page(&enquiry, &posted)?).into_response())
}

async fn take(
    State(desk): State<Desk>,
    Path((id, step)): Path<(String, Step)>,
    Form(form): Form<Typed>,
) -> Result<Response> {
    let error = desk.take(&id, step, &form).await.err();
    let enquiry = desk.get(&id).await?;
    let is_typing = !form.differences(&enquiry.proposal()).is_empty();
    let status = match error {
        // A redirect would lose what is being typed.
        None if step == Step::Amend && is_typing => StatusCode::OK,
        None => {
            let next = match step {
                Step::Approve => "/adopted".into(),
                Step::Decline | Step::Dismiss => "/".into(),
                Step::Edit | Step::Again | Step::Amend => format!("/enquiries/{}", enquiry.id),
            };
            return Ok(Redirect::to(&next).into_response());
        }
        Some(Error::Unchanged) => StatusCode::OK,
        Some(Error::Rejected(ref rejection)) if rejection.stage() < anteroom::Stage::Reference => {
            StatusCode::UNPROCESSABLE_ENTITY
        }
        Some(Error::Rejected(_) | Error::Closed(_)) => StatusCode::CONFLICT,
        Some(Error::Superseded | Error::TextChanged) => StatusCode::CONFLICT,
        Some(error) => return Err(error),
    };
    let posted = Posted { form, error, is_editing: is_typing || step == Step::Edit };
    Ok((status, page(enquiry::page(&enquiry, &posted)?)).into_response())
}

/// Refuses what another site makes a browser send: a form from another origin, or any request under
/// a name that was pointed at this machine.
async fn guard(request: Request, next: Next) -> Response {
    let is_ours = {
        let value = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
        let host = value("host").unwrap_or_default();
        let is_same_origin = value("origin")
            .is_none_or(|origin| origin == format!("http://{host}"))
            && value("sec-fetch-site").is_none_or(|site| site == "same-origin");
        matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"))
            && (request.method().is_safe() || is_same_origin)
    };
    if is_ours { next.run(request).await } else { StatusCode::FORBIDDEN.into_response() }
}

/// Makes a page of every error, keeps the desk out of frames, and makes Back load a page anew.
async fn finish(request: Request, next: Next) -> Response {
    let is_change = !request.method().is_safe();
    let mut response = next.run(request).await;
    let (status, kind) = (response.status(), response.headers().get(header::CONTENT_TYPE));
    if status.as_u16() >= 400 && !kind.is_some_and(|it| it.as_bytes().starts_with(b"text/html")) {
        response = (status, page(views::error(status, is_change))).into_response();
    }
    let policy =
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    // Chromium keeps even such a page for Back, until a cookie changes.
    let cookie =
        format!("change={}; Path=/; HttpOnly; SameSite=Strict", RandomState::new().hash_one(()));
    headers.extend(cookie.parse().ok().filter(|_| is_change).map(|it| (header::SET_COOKIE, it)));
    response
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        if matches!(self, Self::NotFound) {
            return StatusCode::NOT_FOUND.into_response();
        }
        eprintln!("error: {self}");
        StatusCode::INTERNAL_SERVER_ERROR.into_response()
    }
}
