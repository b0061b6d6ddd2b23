//! Takes TCP connections, and hands each to the routes for a bounded time.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::AsyncWriteExt,
    net::{TcpListener, TcpSocket, TcpStream},
    time,
};

use super::{
    Hub,
    gate::Passes,
    limits::{PAGE_PATIENCE, PATIENCE},
    web,
};
use crate::net::Reason;

const BACKLOG: u32 = 1024;
const MAX_HEADER_BYTES: usize = 32 << 10;

/// The other end of a connection.
#[derive(Clone)]
pub(super) struct Peer {
    pub ip: IpAddr,
    pub passes: Passes,
}

pub(super) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // So that a restart can have its port back at once. On Windows it would let others take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub(super) async fn accept(hub: Arc<Hub>, listener: TcpListener) {
    let (routes, mut stopping) = (web::routes(hub.clone()), hub.stopping.subscribe());
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = stopping.changed() => return,
        };
        match accepted {
            Ok((stream, from)) => match admit(&hub, from.ip()) {
                Ok(peer) => _ = tokio::spawn(serve(routes.clone(), stream, peer)),
                Err(reason) => {
                    hub.metrics.count_drop(reason);
                    tokio::spawn(turn_away(stream, reason));
                }
            },
            Err(why) => {
                tracing::warn!(%why, "cannot take a connection");
                time::sleep(Duration::from_millis(200)).await;
            }
        }
    }
}

/// A proxy's callers are counted later, when their requests say who they are.
fn admit(hub: &Hub, ip: IpAddr) -> Result<Peer, Reason> {
    let own = (!hub.gate.is_proxy(ip)).then(|| hub.gate.admit_from(ip)).transpose()?;
    Ok(Peer { ip, passes: own.into_iter().chain([hub.gate.admit_anyone()?]).map(Arc::new).collect() })
}

async fn serve(routes: Router, stream: TcpStream, peer: Peer) {
    // Keys come a few bytes at a time, and must not wait for more.
    let _ = stream.set_nodelay(true);
    let service = TowerToHyperService::new(Router::new().fallback_service(routes).layer(Extension(peer)));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(MAX_HEADER_BYTES);
    // A WebSocket goes on in a task of its own. A caller's broken request is nothing to log.
    let _ = time::timeout(PAGE_PATIENCE, http.serve_connection(TokioIo::new(stream), service).with_upgrades()).await;
}

async fn turn_away(mut stream: TcpStream, reason: Reason) {
    let (status, sentence) = (web::status_of(reason), reason.to_string());
    let answer =
        format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{sentence}", sentence.len());
    let farewell = async {
        stream.write_all(answer.as_bytes()).await?;
        stream.shutdown().await?;
        // Closing with the request unread would reset the connection, and the answer could be lost.
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    let _ = time::timeout(Duration::from_millis(200), farewell).await;
}
