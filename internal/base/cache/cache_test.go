package cache

import (
	"os"
	"testing"
	"time"
)

func TestDamageAndAgeCostOnlyTime(t *testing.T) {
	folder := Folder(t.TempDir())
	old, fresh := folder.For("a", "bc"), folder.For("ab", "c")
	old.Put([]byte("plum"))
	if string(old.Get()) != "plum" || fresh.Get() != nil {
		t.Fatalf("got %q and %q", old.Get(), fresh.Get())
	}
	fresh.Put([]byte("pear"))
	if err := os.Chtimes(old.path(), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	folder.trim(10)
	if old.Get() != nil || string(fresh.Get()) != "pear" {
		t.Errorf("after trimming, got %q and %q", old.Get(), fresh.Get())
	}
	if err := os.Truncate(fresh.path(), 7); err != nil || fresh.Get() != nil {
		t.Errorf("after damage, got %q and error %v", fresh.Get(), err)
	}
}
