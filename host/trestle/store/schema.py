"""The database's layout. A released step never changes; a new layout is a new step."""

APPLICATION_ID = 0x54525354  # "TRST"

# Step N takes a database from version N to N + 1.
MIGRATIONS = (
    """
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE tables (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        game_id TEXT REFERENCES games (id) ON DELETE SET NULL
    );

    CREATE TABLE games (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL,
        options TEXT NOT NULL,
        table_name TEXT NOT NULL,
        started_s REAL NOT NULL,
        ended_s REAL,
        stopped INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX ended_games ON games (started_s, number) WHERE ended_s IS NOT NULL;
    CREATE TABLE players (
        game_number INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        seat INTEGER NOT NULL,
        name TEXT NOT NULL,
        token_hash TEXT,
        score INTEGER NOT NULL DEFAULT 0,
        won INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (game_number, seat)
    ) WITHOUT ROWID;
    CREATE TABLE entries (
        game_number INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        seq INTEGER NOT NULL,
        at_s REAL NOT NULL,
        kind TEXT NOT NULL,
        body TEXT NOT NULL,
        origin TEXT,
        PRIMARY KEY (game_number, seq)
    ) WITHOUT ROWID;

    CREATE TABLE nodes (
        id TEXT PRIMARY KEY,
        table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE
    ) WITHOUT ROWID;
    CREATE TABLE boots (
        node_id TEXT NOT NULL REFERENCES nodes ON DELETE CASCADE,
        boot TEXT NOT NULL,
        first_heard_s REAL NOT NULL,
        offset_s REAL NOT NULL,
        events INTEGER NOT NULL,
        samples INTEGER NOT NULL,
        gap_s REAL,
        PRIMARY KEY (node_id, boot)
    ) WITHOUT ROWID;
    CREATE TABLE dice (
        id TEXT PRIMARY KEY,
        table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
        slot INTEGER NOT NULL,
        faces TEXT NOT NULL,
        UNIQUE (table_id, slot)
    ) WITHOUT ROWID;
    CREATE TABLE rigs (
        table_id INTEGER PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
        toml TEXT NOT NULL
    );
    CREATE TABLE spool (
        table_id INTEGER NOT NULL,
        node_id TEXT NOT NULL,
        at_s REAL NOT NULL,
        records BLOB NOT NULL
    );
    """,
    """
    CREATE TABLE alarms (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
        game_id TEXT, -- of the players who were asked about it
        kind TEXT NOT NULL,
        at_s REAL NOT NULL,
        surface TEXT,
        outcome TEXT NOT NULL
    );
    CREATE INDEX alarms_of_a_table ON alarms (table_id);
    -- Apart, so that changing an outcome does not write the samples again.
    CREATE TABLE alarm_samples (
        alarm_id INTEGER PRIMARY KEY REFERENCES alarms ON DELETE CASCADE,
        rig TEXT NOT NULL,
        samples BLOB NOT NULL
    );
    """,
    """
    ALTER TABLE games ADD COLUMN table_id INTEGER;
    ALTER TABLE games ADD COLUMN rights TEXT NOT NULL DEFAULT '{}';
    UPDATE games SET table_id = (SELECT id FROM tables WHERE game_id = games.id)
        WHERE id IN (SELECT game_id FROM tables);
    CREATE INDEX stopped_games ON games (table_id) WHERE stopped;
    ALTER TABLE entries ADD COLUMN crc INTEGER; -- null in older entries
    CREATE TABLE taps (
        number INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        answer TEXT NOT NULL DEFAULT ''
    );
    INSERT OR IGNORE INTO taps (key)
        SELECT table_id || '/' || origin FROM games JOIN entries ON number = game_number
        WHERE games.id IN (SELECT game_id FROM tables) AND origin NOT LIKE '%/%';
    INSERT INTO settings
        SELECT 'clock_s', coalesce(max(at_s), 0) FROM games JOIN entries ON number = game_number
        WHERE games.id IN (SELECT game_id FROM tables);
    """,
    """
    ALTER TABLE players ADD COLUMN computer TEXT; -- its level; null for a person
    ALTER TABLE players ADD COLUMN hints INTEGER NOT NULL DEFAULT 0;

    ALTER TABLE games ADD COLUMN code TEXT; -- of its dice, once it is known
    ALTER TABLE games ADD COLUMN dice TEXT; -- 'daily' or 'coded', if it began with that code
    ALTER TABLE players ADD COLUMN foreseen INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD COLUMN profile TEXT; -- null for a computer, or with no name
    ALTER TABLE players ADD COLUMN code TEXT; -- its game's, so that one index finds a second try
    CREATE TABLE merges (profile TEXT PRIMARY KEY, kept TEXT NOT NULL) WITHOUT ROWID;
    UPDATE players SET profile = profile_id(CAST(name AS BLOB));
    CREATE INDEX seats_of_a_profile ON players (profile, code, name);
    CREATE INDEX seats_of_a_device ON players (token_hash);
    CREATE INDEX seats_of_a_code ON players (code, token_hash) WHERE code IS NOT NULL;
    """,
)
