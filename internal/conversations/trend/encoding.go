package trend

import (
	"encoding/binary"
	"math"
	"math/bits"
	"time"

	"github.com/septet/septet/internal/base/chance"
)

// encoder writes everything but names as varints.
type encoder []byte

func (e *encoder) whole(values ...int) {
	for _, value := range values {
		*e = binary.AppendVarint(*e, int64(value))
	}
}

// numbers reverses the bytes of each, so that the zeros at the end of a small whole number take no room.
func (e *encoder) numbers(values ...float64) {
	for _, value := range values {
		*e = binary.AppendVarint(*e, int64(bits.ReverseBytes64(math.Float64bits(value))))
	}
}

func (e *encoder) times(values ...time.Time) {
	for _, value := range values {
		*e = binary.AppendVarint(*e, value.Unix())
	}
}

func (e *encoder) name(name string) {
	e.whole(len(name))
	*e = append(*e, name...)
}

// decoder reads what an encoder wrote. Past the end it gives zeros.
type decoder struct {
	rest      []byte
	isDamaged bool
}

func (d *decoder) next() int64 {
	value, size := binary.Varint(d.rest)
	if size <= 0 {
		d.isDamaged = true
		return 0
	}
	d.rest = d.rest[size:]
	return value
}

func (d *decoder) whole() int { return int(d.next()) }

// length reads how many things follow, each of which takes at least a byte.
func (d *decoder) length() int {
	length := d.whole()
	if length < 0 || length > len(d.rest) {
		d.isDamaged = true
		return 0
	}
	return length
}

func (d *decoder) number(sign int) float64 {
	return float64(sign) * math.Float64frombits(bits.ReverseBytes64(uint64(d.next())))
}

func (d *decoder) sample(sign int) chance.Sample {
	return chance.Sample{Count: d.number(sign), Sum: d.number(sign), Squares: d.number(sign)}
}

func (d *decoder) time() time.Time { return time.Unix(d.next(), 0).UTC() }

func (d *decoder) name() string {
	length := d.length()
	name := string(d.rest[:length])
	d.rest = d.rest[length:]
	return name
}
