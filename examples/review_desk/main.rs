//! A review desk: a queue, the review page, and approve, edit or decline.
//!
//! `cargo run --example review_desk [DATABASE] [PORT]` serves `review-desk.sqlite` on 127.0.0.1:8077.
//! It has no login, since it listens on loopback only. A real desk must authenticate its reviewers.

mod adopt;
#[cfg(test)]
mod browser;
mod desk;
mod enquiry;
mod fields;
mod form;
#[cfg(test)]
mod tests;
mod views;

use axum::Router;
use axum::extract::{Form, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use maud::{Markup, html};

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
        .route("/enquiries/{id}/{step}", get(back_to_enquiry).post(take))
        .layer(middleware::from_fn(guard))
        .with_state(desk)
}

fn page(markup: Markup) -> Html<String> {
    Html(markup.into_string())
}

async fn show(State(desk): State<Desk>, Path(id): Path<String>) -> Result<Html<String>> {
    enquiry::page(&desk.get(&id).await?, &Posted::default()).map(page)
}

/// A refused form leaves its address in the browser, from where it may be loaded again.
async fn back_to_enquiry(
    State(desk): State<Desk>,
    Path((id, _)): Path<(String, Step)>,
) -> Result<Redirect> {
    Ok(Redirect::to(&format!("/enquiries/{}", desk.get(&id).await?.id)))
}

async fn take(
    State(desk): State<Desk>,
    Path((id, step)): Path<(String, Step)>,
    Form(form): Form<Typed>,
) -> Result<Response> {
    let error = desk.take(&id, step, &form).await.err();
    let enquiry = desk.get(&id).await?;
    let is_typing = || enquiry.proposal().is_ok_and(|json| !form.differences(&json).is_empty());
    let status = match error {
        // A redirect would lose what is being typed.
        None if step == Step::Amend && is_typing() => StatusCode::OK,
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
        Some(Error::Rejected(_) | Error::Closed(_) | Error::UncheckedEdit) => StatusCode::CONFLICT,
        Some(Error::Superseded | Error::TextChanged) => StatusCode::CONFLICT,
        Some(error) => return Err(error),
    };
    Ok((status, page(enquiry::page(&enquiry, &Posted { form, error })?)).into_response())
}

/// Refuses what another site makes a browser send: a form from another origin, or any request under
/// a name that was pointed at this machine. Nor may another site put the desk in a frame.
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
    if !is_ours {
        return (StatusCode::FORBIDDEN, "This request came from another origin.").into_response();
    }
    let mut response = next.run(request).await;
    let policy =
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";
    response
        .headers_mut()
        .insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
    response
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        if matches!(self, Self::NotFound) {
            return (
                StatusCode::NOT_FOUND,
                page(views::layout("Not found", html! { p { (self) } })),
            )
                .into_response();
        }
        eprintln!("error: {self}");
        (StatusCode::INTERNAL_SERVER_ERROR, "The desk could not do that. Its log has the cause.")
            .into_response()
    }
}
