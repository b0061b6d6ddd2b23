-- Tournaments, admins, and the leaderboards of published modes.

CREATE TABLE admins (
    account BIGINT PRIMARY KEY REFERENCES accounts (id)
);

-- The version of a mode that its leaderboard is for. It stays the same when the designer publishes another.
ALTER TABLE modes ADD COLUMN board_version BIGINT;
-- JSON.
ALTER TABLE modes ADD COLUMN board_ranking TEXT;

-- An admin has asked for it to be closed, and its server has yet to notice.
ALTER TABLE rooms ADD COLUMN closing BIGINT NOT NULL DEFAULT 0;

CREATE TABLE tournaments (
    code TEXT PRIMARY KEY,
    organiser BIGINT NOT NULL REFERENCES accounts (id),
    format TEXT NOT NULL,
    players BIGINT NOT NULL,
    wins_needed BIGINT NOT NULL,
    wait_seconds BIGINT NOT NULL,
    rules_name TEXT NOT NULL,
    rules TEXT NOT NULL,
    -- 'entering', 'playing' or 'finished'.
    phase TEXT NOT NULL,
    opened BIGINT NOT NULL,
    revision BIGINT NOT NULL
);

CREATE INDEX tournaments_by_phase ON tournaments (phase, opened);

CREATE TABLE entries (
    tournament TEXT NOT NULL REFERENCES tournaments (code),
    account BIGINT NOT NULL REFERENCES accounts (id),
    bot BIGINT NOT NULL,
    -- Until the tournament begins, the order of entering.
    seed BIGINT NOT NULL,
    disqualified BIGINT NOT NULL DEFAULT 0,
    -- When the player was last ready or playing.
    seen BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (tournament, account)
);

-- A match that has been called. One that is played again gets a new row and a new room.
CREATE TABLE bouts (
    room TEXT PRIMARY KEY,
    tournament TEXT NOT NULL REFERENCES tournaments (code),
    number BIGINT NOT NULL,
    -- The wait for its players counts from here.
    called BIGINT NOT NULL,
    -- 'played', 'no-show' or 'awarded', once it is over.
    ending TEXT,
    -- The side, 0 or 1.
    winner BIGINT,
    UNIQUE (tournament, number)
);

-- Written in the same transaction as the game. A round counts only while its room's bout is there.
CREATE TABLE bout_rounds (
    game TEXT PRIMARY KEY REFERENCES games (id),
    room TEXT NOT NULL,
    winner BIGINT
);

CREATE INDEX bout_rounds_by_room ON bout_rounds (room);
