package archive

// migrations lead from one version of the schema to the next. A released migration never changes.
//
// septet_ranks has a row for each rule that a conversation breaks, and one for the empty rule, which stands for any.
var migrations = []string{`
CREATE TABLE septet_conversations (
	repository {ID} NOT NULL, id BIGINT NOT NULL, revision BIGINT NOT NULL, mirrored INTEGER NOT NULL,
	scope {ID} NOT NULL, at BIGINT NOT NULL, score BIGINT NOT NULL, rules TEXT NOT NULL, entry TEXT NOT NULL,
	thread BIGINT NOT NULL, owner BIGINT NOT NULL, PRIMARY KEY (repository, id));
CREATE INDEX septet_conversations_by_scope ON septet_conversations (repository, scope, at);
CREATE INDEX septet_conversations_by_time ON septet_conversations (repository, at);
CREATE INDEX septet_conversations_by_thread ON septet_conversations (repository, thread) WHERE thread <> 0;
CREATE INDEX septet_conversations_by_owner ON septet_conversations (repository, owner) WHERE owner <> 0;
CREATE TABLE septet_ranks (
	repository {ID} NOT NULL, rule {ID} NOT NULL, score BIGINT NOT NULL, id BIGINT NOT NULL, at BIGINT NOT NULL, scope {ID} NOT NULL,
	PRIMARY KEY (repository, rule, score, id)){COMPACT};
CREATE TABLE septet_pages (
	repository {ID} NOT NULL, id BIGINT NOT NULL, page INTEGER NOT NULL, packed {BYTES} NOT NULL, PRIMARY KEY (repository, id, page));
CREATE TABLE septet_tallies (
	repository {ID} NOT NULL, day BIGINT NOT NULL, rule {ID} NOT NULL,
	conversations BIGINT NOT NULL, findings BIGINT NOT NULL, turns BIGINT NOT NULL,
	PRIMARY KEY (repository, day, rule)){COMPACT};
CREATE TABLE septet_labels (
	repository {ID} NOT NULL, id BIGINT NOT NULL, finding TEXT NOT NULL, rule TEXT NOT NULL, correct INTEGER NOT NULL, person TEXT NOT NULL,
	PRIMARY KEY (repository, id, finding)){COMPACT};
CREATE TABLE septet_inbox (
	repository {ID} NOT NULL, id BIGINT NOT NULL, size BIGINT NOT NULL, packed {BYTES} NOT NULL, PRIMARY KEY (repository, id));
CREATE TABLE septet_traces (
	repository {ID} NOT NULL, id BIGINT NOT NULL, session BIGINT NOT NULL, part BIGINT NOT NULL,
	thread BIGINT NOT NULL, owner BIGINT NOT NULL, size BIGINT NOT NULL, at BIGINT NOT NULL, idle INTEGER NOT NULL,
	PRIMARY KEY (repository, id)){COMPACT};
CREATE INDEX septet_traces_by_session ON septet_traces (repository, session, part) WHERE session <> 0;
CREATE INDEX septet_traces_by_thread ON septet_traces (repository, thread);
CREATE INDEX septet_traces_by_owner ON septet_traces (repository, owner) WHERE owner <> 0;
CREATE INDEX septet_traces_by_time ON septet_traces (repository, idle, at);
CREATE TABLE septet_spans (
	repository {ID} NOT NULL, trace BIGINT NOT NULL, id BIGINT NOT NULL, answer BIGINT NOT NULL, packed {BYTES} NOT NULL,
	PRIMARY KEY (repository, trace, id));
CREATE INDEX septet_spans_by_answer ON septet_spans (repository, answer) WHERE answer <> 0`,
	addPeriods, `
CREATE TABLE septet_identities (
	repository {ID} NOT NULL, id BIGINT NOT NULL, content BIGINT NOT NULL, name BIGINT NOT NULL, line BIGINT NOT NULL,
	PRIMARY KEY (repository, id)){COMPACT};
CREATE INDEX septet_identities_by_content ON septet_identities (repository, content)`,
	addSearch,
	addSums,
}

// addPeriods is the migration that gives each conversation its period. SQL cannot read a compressed page,
// so the migration only lists the existing conversations and traces in septet_outdated, and upgrade stores them again.
const addPeriods = `
ALTER TABLE septet_conversations ADD COLUMN began BIGINT NOT NULL DEFAULT 0;
ALTER TABLE septet_conversations ADD COLUMN ended BIGINT NOT NULL DEFAULT 0;
CREATE INDEX septet_conversations_by_beginning ON septet_conversations (repository, began, ended);
CREATE INDEX septet_conversations_by_end ON septet_conversations (repository, ended);
ALTER TABLE septet_ranks RENAME COLUMN at TO began;
ALTER TABLE septet_ranks ADD COLUMN ended BIGINT NOT NULL DEFAULT 0;
CREATE TABLE septet_outdated (repository {ID} NOT NULL, traced INTEGER NOT NULL, id BIGINT NOT NULL, PRIMARY KEY (repository, traced, id));
INSERT INTO septet_outdated SELECT repository, 0, id FROM septet_conversations;
INSERT INTO septet_outdated SELECT repository, 1, id FROM septet_traces`
