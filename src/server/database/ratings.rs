//! Glicko-2 ratings. Each round of a quick match is a rating period of its own, and bots are rated apart.

use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2},
};
use sqlx::AnyConnection;

use super::{Database, Record, SeatRecord, parsed};
use crate::net::{GameId, Name, RatingEntry};

pub(in crate::server) const STARTING_RATING: i32 = Glicko2Rating::new().rating as i32;

impl Database {
    pub(in crate::server) async fn rating(&self, name: &Name, is_bot: bool) -> sqlx::Result<Option<i32>> {
        let query = sqlx::query_scalar("SELECT rating FROM ratings WHERE name_key = $1 AND bot = $2");
        let rating: Option<f64> = query.bind(name.key()).bind(i64::from(is_bot)).fetch_optional(&self.pool).await?;
        Ok(rating.map(|rating| rating.round() as i32))
    }

    /// Best first.
    pub(in crate::server) async fn ratings(&self, bots: bool, rows: u32) -> sqlx::Result<Vec<RatingEntry>> {
        let query = "
            SELECT name, rating, deviation, rounds, wins, last_game FROM ratings JOIN accounts USING (name_key)
            WHERE bot = $1 AND name_key NOT IN (SELECT name_key FROM bans) ORDER BY rating DESC, name_key LIMIT $2";
        let query = sqlx::query_as(query).bind(i64::from(bots)).bind(i64::from(rows));
        let entry = |(name, rating, deviation, rounds, wins, game): (String, f64, f64, i64, i64, String)| {
            Ok(RatingEntry {
                name: parsed(&name)?,
                rating: rating.round() as i32,
                deviation: deviation.round() as i32,
                rounds: rounds as u32,
                wins: wins as u32,
                replay: GameId(game),
            })
        };
        query.fetch_all(&self.pool).await?.into_iter().map(entry).collect()
    }
}

fn key_of(seat: &SeatRecord) -> String {
    seat.identity.name().map(Name::key).unwrap_or_default()
}

pub(super) async fn rate(connection: &mut AnyConnection, record: &Record) -> sqlx::Result<()> {
    let [first, second] = &record.seats[..] else { return Ok(()) };
    let mut seats = [(0, first), (1, second)];
    // Two servers that lock the same rows in one order cannot wait for each other.
    seats.sort_by_key(|(_, seat)| key_of(seat));
    let before = [
        count_round(connection, &record.id, seats[0].1).await?,
        count_round(connection, &record.id, seats[1].1).await?,
    ];
    let outcome = match (seats[0].1.has_won, seats[1].1.has_won) {
        (true, _) => Outcomes::WIN,
        (_, true) => Outcomes::LOSS,
        _ => Outcomes::DRAW,
    };
    let after: [Glicko2Rating; 2] = glicko2(&before[0], &before[1], &outcome, &Glicko2Config::new()).into();
    for (((index, seat), before), after) in seats.into_iter().zip(before).zip(after) {
        sqlx::query("UPDATE ratings SET rating = $1, deviation = $2, volatility = $3 WHERE name_key = $4 AND bot = $5")
            .bind(after.rating)
            .bind(after.deviation)
            .bind(after.volatility)
            .bind(key_of(seat))
            .bind(i64::from(seat.identity.is_bot()))
            .execute(&mut *connection)
            .await?;
        sqlx::query("UPDATE results SET rating_before = $1, rating_after = $2 WHERE game = $3 AND seat = $4")
            .bind(before.rating.round() as i64)
            .bind(after.rating.round() as i64)
            .bind(&record.id.0)
            .bind::<i64>(index)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

/// Locks the account's row, and returns its rating so far.
async fn count_round(connection: &mut AnyConnection, game: &GameId, seat: &SeatRecord) -> sqlx::Result<Glicko2Rating> {
    let query = "
        INSERT INTO ratings (name_key, bot, rating, deviation, volatility, rounds, wins, last_game)
        VALUES ($1, $2, $3, $4, $5, 1, $6, $7)
        ON CONFLICT (name_key, bot) DO UPDATE
        SET rounds = ratings.rounds + 1, wins = ratings.wins + excluded.wins, last_game = excluded.last_game";
    let (start, is_bot) = (Glicko2Rating::new(), i64::from(seat.identity.is_bot()));
    sqlx::query(query)
        .bind(key_of(seat))
        .bind(is_bot)
        .bind(start.rating)
        .bind(start.deviation)
        .bind(start.volatility)
        .bind(i64::from(seat.has_won))
        .bind(&game.0)
        .execute(&mut *connection)
        .await?;
    let query = sqlx::query_as("SELECT rating, deviation, volatility FROM ratings WHERE name_key = $1 AND bot = $2");
    let (rating, deviation, volatility) = query.bind(key_of(seat)).bind(is_bot).fetch_one(connection).await?;
    Ok(Glicko2Rating { rating, deviation, volatility })
}
