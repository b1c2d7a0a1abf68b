//go:build unix

package testkit

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// Cluster is a private PostgreSQL server, run from the machine's binaries. It listens only on a socket.
type Cluster struct {
	URL string

	bin, dir string
	owner    *syscall.Credential
	settings []string
	server   *exec.Cmd
}

// ErrNoPostgres means that PostgreSQL is not installed.
var ErrNoPostgres = errors.New("needs PostgreSQL's initdb and postgres")

// NewCluster creates and starts a server, with settings such as "fsync=off".
func NewCluster(settings ...string) (*Cluster, error) {
	bin := postgresFolder()
	if bin == "" {
		return nil, ErrNoPostgres
	}
	// A socket's path must be short, and that of t.TempDir is closed to other users.
	dir, err := os.MkdirTemp("/tmp", "septet-pg")
	if err != nil {
		return nil, err
	}
	c := &Cluster{
		URL: "postgres://septet@/postgres?sslmode=disable&port=5432&host=" + url.QueryEscape(dir),
		bin: bin, dir: dir, settings: append(settings, "listen_addresses="),
	}
	err = c.create()
	if err != nil {
		c.Remove()
	}
	return c, err
}

func (c *Cluster) create() (err error) {
	c.owner, err = handOver(c.dir)
	if err != nil {
		return err
	}
	out, err := c.command("initdb", "-D", "data", "-U", "septet", "-A", "trust", "-E", "UTF8", "--no-sync").CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w: %s", err, out)
	}
	return c.Start()
}

func (c *Cluster) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(c.bin, name), args...)
	cmd.Dir = c.dir
	cmd.Env = []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: c.owner}
	return cmd
}

// Start starts the server, and waits until it answers.
func (c *Cluster) Start() error {
	var log strings.Builder
	server := c.command("postgres", "-D", "data", "-k", c.dir, "-p", "5432")
	for _, setting := range c.settings {
		server.Args = append(server.Args, "-c", setting)
	}
	server.Stderr = &log
	if err := server.Start(); err != nil {
		return err
	}
	c.server = server
	start := time.Now()
	for c.command("pg_isready", "-h", c.dir, "-p", "5432", "-U", "septet").Run() != nil {
		time.Sleep(20 * time.Millisecond)
		if time.Since(start) > 3*time.Minute {
			c.Crash()
			return fmt.Errorf("PostgreSQL did not start: %s", &log)
		}
	}
	return nil
}

// Crash stops the server at once, so that its next start has to recover.
func (c *Cluster) Crash() {
	if c.server != nil {
		_ = c.server.Process.Signal(syscall.SIGQUIT) // it may have ended already
		_ = c.server.Wait()
		c.server = nil
	}
}

// Remove stops the server and deletes its data.
func (c *Cluster) Remove() {
	c.Crash()
	_ = os.RemoveAll(c.dir) // it is a temporary folder
}

// Postgres starts a cluster that ends with the test.
func Postgres(t *testing.T) *Cluster {
	t.Helper()
	// An unusual isolation level shows whether Septet counts on the usual one.
	c, err := NewCluster("fsync=off", "default_transaction_isolation=serializable")
	if errors.Is(err, ErrNoPostgres) {
		Skip(t, err.Error())
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Remove)
	return c
}

// Schemas starts a server, and gives each caller the URL of an empty schema on it.
// The package under test brings the driver.
func Schemas(t *testing.T) func(*testing.T) string {
	address := Postgres(t).URL
	db, err := sql.Open("pgx", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	var made atomic.Int32
	return func(t *testing.T) string {
		schema := fmt.Sprint("s", made.Add(1))
		if _, err := db.Exec("CREATE SCHEMA " + schema); err != nil {
			t.Fatal(err)
		}
		return address + "&search_path=" + schema
	}
}

func postgresFolder() string {
	var folders []string
	if found, err := exec.LookPath("initdb"); err == nil {
		found, _ = filepath.EvalSymlinks(found) // the others lie beside the real one
		folders = append(folders, filepath.Dir(found))
	}
	if out, err := exec.Command("pg_config", "--bindir").Output(); err == nil {
		folders = append(folders, strings.TrimSpace(string(out)))
	}
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin") // the pattern is valid
	slices.Reverse(debian)
	for _, folder := range append(folders, debian...) {
		if _, err := os.Stat(filepath.Join(folder, "postgres")); err == nil {
			return folder
		}
	}
	return ""
}

// handOver gives a folder to the user "nobody" and returns that user, since PostgreSQL will not run as root.
// If the caller is not root, it returns nil.
func handOver(dir string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, fmt.Errorf("no user to run PostgreSQL as: %w", err)
	}
	uid, _ := strconv.Atoi(nobody.Uid) // both are numbers here
	gid, _ := strconv.Atoi(nobody.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, os.Chown(dir, uid, gid)
}
