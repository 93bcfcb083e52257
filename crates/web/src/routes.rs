//! What each path answers.

use std::sync::Arc;

use axum::body::HttpBody;
use axum::extract::{DefaultBodyLimit, FromRequest, Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use serde::Serialize;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::address::{self, BrowserAddress, TcpAddress};
use crate::gateway::Shared;
use crate::records::Question;
use crate::socket::Socket;
use crate::{Profile, limits, metrics, session, ships};

/// Nothing but the page's own files runs or loads, and no text can become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

type SharedState = State<Arc<Shared>>;
type WithProfile = Extension<Arc<Profile>>;

pub(crate) fn router(shared: &Arc<Shared>) -> Router {
    let routes = Router::new()
        .route("/status.json", get(status))
        .route("/metrics", get(figures))
        .route("/healthz", get(health))
        .route("/map.png", get(map))
        .route("/ship", post(ship))
        .route(
            "/records",
            post(records).layer(DefaultBodyLimit::max(limits::RECORDS_BYTES)),
        )
        .route("/play", get(play))
        .fallback(get(asset))
        .layer(DefaultBodyLimit::max(limits::SHIP_BYTES))
        .with_state(Arc::clone(shared));
    // The guard may change the path, so it must run before a route is chosen.
    let guard = middleware::from_fn_with_state(Arc::clone(shared), guard);
    Router::new().fallback_service(routes).layer(guard)
}

async fn guard(
    State(shared): SharedState,
    Extension(peer): Extension<TcpAddress>,
    mut request: Request,
    next: Next,
) -> Response {
    let browser = shared
        .config
        .proxies
        .browser_address(peer, request.headers());
    let profile = shared.profiles.take_from(request.uri_mut());
    let mut response = if let Some(refusal) = refusal(&shared, peer, browser, &request) {
        shared.counters.refusals.add(1);
        refusal.into_response()
    } else {
        request.extensions_mut().insert(browser);
        request.extensions_mut().insert(profile);
        next.run(request).await
    };
    let headers = response.headers_mut();
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // A new version of the program must never meet an old page.
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(
    shared: &Shared,
    peer: TcpAddress,
    BrowserAddress(ip): BrowserAddress,
    request: &Request,
) -> Option<(StatusCode, &'static str)> {
    let (headers, length) = (request.headers(), request.body().size_hint().exact());
    Some(
        if shared.is_private && !address::names_this_machine(headers) {
            let why = "This page answers only to localhost. Behind a proxy, set -trustedProxy.\n";
            (StatusCode::MISDIRECTED_REQUEST, why)
        } else if !shared.config.proxies.is_same_origin(peer, headers) {
            let why =
                "The Origin is another site. A proxy must pass on the browser's Host header.\n";
            (StatusCode::FORBIDDEN, why)
        } else if !shared.requests.allows(ip, request.uri().path(), length) {
            let why = "Too many requests have come from your address.\n";
            (StatusCode::TOO_MANY_REQUESTS, why)
        } else {
            return None;
        },
    )
}

fn json(value: &impl Serialize) -> Response {
    let body = serde_json::to_string(value).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
    ([(header::CONTENT_TYPE, "application/json")], body).into_response()
}

async fn asset(
    State(shared): SharedState,
    Extension(profile): WithProfile,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    let found = tokio::spawn(async move { shared.assets.find(uri.path(), &shared, profile).await });
    match found.await.ok().flatten() {
        Some(asset) => asset.answer(&headers),
        None => (StatusCode::NOT_FOUND, "There is no such page.\n").into_response(),
    }
}

async fn status(State(shared): SharedState) -> Response {
    let upstream = &shared.config.upstream;
    json(&shared.lobby.status(upstream, shared.browsers.total()).await)
}

async fn figures(State(shared): SharedState, headers: HeaderMap) -> Response {
    let token = shared.config.metrics_token.as_ref();
    if token.is_some_and(|token| token.is_borne_by(&headers)) {
        let kind = "text/plain; version=0.0.4; charset=utf-8";
        return ([(header::CONTENT_TYPE, kind)], metrics::page(&shared)).into_response();
    }
    let why = "Send the token in the file that the host has named with -metricsTokenFileName, \
        as `Authorization: Bearer TOKEN`.\n";
    let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
    (StatusCode::UNAUTHORIZED, challenge, why).into_response()
}

async fn health(State(shared): SharedState) -> impl IntoResponse {
    match shared.lobby.health(&shared.config.upstream).await {
        Ok(()) => (StatusCode::OK, "ok\n".to_owned()),
        Err(why) => (StatusCode::SERVICE_UNAVAILABLE, why + "\n"),
    }
}

async fn map(State(shared): SharedState, headers: HeaderMap) -> Response {
    // As a task it is finished and kept, even if the browser hangs up.
    let picture = tokio::spawn(async move { shared.lobby.picture(&shared.config.upstream).await });
    match picture.await.ok().flatten() {
        Some(picture) => picture.answer(&headers),
        None => (StatusCode::NOT_FOUND, "Nobody has seen the map yet.\n").into_response(),
    }
}

/// A request's body, if that has come in time.
struct Text(String);

impl<S: Sync> FromRequest<S> for Text {
    type Rejection = Response;

    async fn from_request(request: Request, _: &S) -> Result<Self, Response> {
        let late = (StatusCode::REQUEST_TIMEOUT, "It did not arrive in time.\n");
        let text = timeout(limits::BODY_TIME, String::from_request(request, &())).await;
        let text = text.map_err(|_| late.into_response())?;
        text.map(Self).map_err(IntoResponse::into_response)
    }
}

async fn ship(
    State(shared): SharedState,
    Extension(profile): WithProfile,
    Text(text): Text,
) -> Response {
    json(&ships::Review::of(&text, &shared.config, &profile))
}

async fn records(Text(text): Text) -> Response {
    // Long records take a while, which no pilot's frame is to wait for.
    let answer = spawn_blocking(move || match serde_json::from_str::<Question>(&text) {
        Ok(question) => json(&question.answer()),
        Err(_) => (
            StatusCode::BAD_REQUEST,
            "This is no question about records.\n",
        )
            .into_response(),
    });
    let failure = |_| StatusCode::INTERNAL_SERVER_ERROR.into_response();
    answer.await.unwrap_or_else(failure)
}

async fn play(
    State(shared): SharedState,
    Extension(BrowserAddress(ip)): Extension<BrowserAddress>,
    Extension(profile): WithProfile,
    upgrade: WebSocketUpgrade,
) -> Response {
    let Some(slot) = shared.browsers.admit(ip) else {
        shared.counters.refusals.add(1);
        let why = "Too many browsers are connected, in all or from your address.\n";
        return (StatusCode::SERVICE_UNAVAILABLE, why).into_response();
    };
    upgrade
        .read_buffer_size(4096)
        .max_frame_size(limits::MESSAGE_BYTES)
        .max_message_size(limits::MESSAGE_BYTES)
        .on_upgrade(move |socket| session::run(shared, Socket::new(socket, slot), ip, profile))
}
