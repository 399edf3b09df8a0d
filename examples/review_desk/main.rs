//! A review desk: a queue, the review page, and approve, edit or decline.
//!
//! `cargo run --example review_desk [DATABASE] [PORT]` serves `review-desk.sqlite` on 127.0.0.1:8077.
//! It has no login, since it listens on loopback only. A real desk must authenticate its reviewers.

mod adopt;
#[cfg(test)]
mod browser;
mod desk;
#[cfg(test)]
mod tests;
mod views;

use axum::Router;
use axum::extract::{Form, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use maud::{Markup, html};

use crate::adopt::Typed;
use crate::desk::{Desk, Error, Result};
use crate::views::Refused;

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
    Router::new()
        .route(
            "/",
            get(async |State(desk): State<Desk>| {
                desk.all().await.map(|all| page(views::queue(&all)))
            }),
        )
        .route(
            "/adopted",
            get(async |State(desk): State<Desk>| {
                desk.adopted().await.map(|rows| page(views::adopted(&rows)))
            }),
        )
        .route("/enquiries/{id}", get(show))
        .route("/enquiries/{id}/{action}", post(decide))
        .layer(middleware::from_fn(guard))
        .with_state(desk)
}

fn page(markup: Markup) -> Html<String> {
    Html(markup.into_string())
}

async fn show(State(desk): State<Desk>, Path(id): Path<String>) -> Result<Html<String>> {
    views::enquiry(&desk.get(&id).await?, None).map(page)
}

async fn decide(
    State(desk): State<Desk>,
    Path((id, action)): Path<(String, String)>,
    Form(form): Form<Typed>,
) -> Result<Response> {
    let enquiry = format!("/enquiries/{}", desk.get(&id).await?.id);
    let (result, next) = match action.as_str() {
        "approve" => (desk.approve(&id, &form).await, "/adopted"),
        "decline" => (desk.decline(&id, &form).await, "/"),
        "edit" => (desk.edit(&id, &form).await, enquiry.as_str()),
        "amend" => (desk.amend(&id, &form).await, enquiry.as_str()),
        _ => return Err(Error::NotFound),
    };
    let status = match &result {
        Err(Error::Rejected(rejection)) if rejection.stage() < anteroom::Stage::Reference => {
            StatusCode::UNPROCESSABLE_ENTITY
        }
        _ => StatusCode::CONFLICT,
    };
    match result {
        Ok(()) => Ok(Redirect::to(next).into_response()),
        Err(
            error @ (Error::Rejected(_) | Error::Closed | Error::Superseded | Error::UncheckedEdit),
        ) => {
            let refused = Refused { error, form };
            Ok((status, page(views::enquiry(&desk.get(&id).await?, Some(refused))?))
                .into_response())
        }
        Err(error) => Err(error),
    }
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
