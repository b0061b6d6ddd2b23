//! Opens one connection, and says who is calling.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{Bytes, Error, Message, http::StatusCode, protocol::WebSocketConfig},
};

use super::Keyring;
use crate::net::*;

const PATIENCE: Duration = Duration::from_secs(8);

pub(super) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Returns the socket and the server's `Welcome`.
pub(super) async fn dial(server: &Address, guest: &Guest, keyring: &Keyring) -> Result<(Socket, ToClient), Trouble> {
    let attempt = async {
        let mut socket = open(server).await?;
        let welcome = greet(&mut socket, guest, keyring).await?;
        Ok((socket, welcome))
    };
    tokio::time::timeout(PATIENCE, attempt).await.unwrap_or(Err(Reason::Unreachable.into()))
}

async fn open(server: &Address) -> Result<Socket, Trouble> {
    let limit = Some(MAX_SERVER_MESSAGE_BYTES);
    let config = WebSocketConfig::default().read_buffer_size(4096).max_message_size(limit).max_frame_size(limit);
    match connect_async_with_config(server.socket_url(), Some(config), true).await {
        Ok((socket, _)) => Ok(socket),
        Err(Error::Http(response)) => Err(match response.status() {
            StatusCode::TOO_MANY_REQUESTS => Reason::TooManyConnections.into(),
            StatusCode::SERVICE_UNAVAILABLE => Reason::ServerFull.into(),
            // A reverse proxy answers for a server that is down.
            status if status.is_server_error() => Trouble::new(Reason::Unreachable, status),
            status => Trouble::new(Reason::NotAServer, status),
        }),
        Err(Error::Io(why)) => Err(Trouble::new(Reason::Unreachable, why)),
        Err(why) => Err(Trouble::new(Reason::NotAServer, why)),
    }
}

async fn greet(socket: &mut Socket, guest: &Guest, keyring: &Keyring) -> Result<ToClient, Trouble> {
    let first = receive(socket).await.ok_or(Reason::Unreachable)?;
    check_protocols(PROTOCOL, protocol_of(&first).ok_or(Reason::NotAServer)?)?;
    let Greeting { community, challenge, .. } = decode(&first).ok_or(Reason::NotAServer)?;
    let token = keyring(community).map_err(|why| Trouble::new(Reason::NoToken, why))?;
    let hello = Hello { protocol: PROTOCOL, guest: guest.clone(), proof: token.answer(challenge) };
    socket.send(Message::binary(encode(&hello))).await.map_err(|why| Trouble::new(Reason::Unreachable, why))?;
    match decode(&receive(socket).await.ok_or(Reason::Unreachable)?) {
        Some(welcome @ ToClient::Welcome { .. }) => Ok(welcome),
        Some(ToClient::Bye(reason)) => Err(reason.into()),
        _ => Err(Reason::ServerJunk.into()),
    }
}

/// `None` once the connection is gone.
pub(super) async fn receive(socket: &mut Socket) -> Option<Bytes> {
    loop {
        match socket.next().await?.ok()? {
            Message::Ping(_) | Message::Pong(_) => {}
            Message::Close(_) => return None,
            message => return Some(message.into_data()),
        }
    }
}
