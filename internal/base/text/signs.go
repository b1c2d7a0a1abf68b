package text

import "strings"

// Signs is a set of strings to search for in one pass, which is quicker than a search for each once there are dozens.
type Signs struct {
	// groups holds the strings by the hash of their prefix. Group 0 is empty, and stands for every other prefix.
	groups  [][]string
	groupOf [1 << hashBits]uint16
}

const (
	prefixLength = 3
	hashBits     = 14
)

// prefixHash hashes the prefixLength bytes at an offset.
func prefixHash(s string, at int) uint32 {
	return (uint32(s[at]) | uint32(s[at+1])<<8 | uint32(s[at+2])<<16) * 0x9e3779b1 >> (32 - hashBits)
}

// SignsOf makes a set. It leaves out strings of fewer than three bytes, which would be found everywhere.
func SignsOf(signs ...string) *Signs {
	s := &Signs{groups: [][]string{nil}}
	for _, sign := range signs {
		if len(sign) < prefixLength {
			continue
		}
		group := &s.groupOf[prefixHash(sign, 0)]
		if *group == 0 {
			*group = uint16(len(s.groups))
			s.groups = append(s.groups, nil)
		}
		s.groups[*group] = append(s.groups[*group], sign)
	}
	return s
}

// Any reports whether one of the strings occurs in content. If fits is not nil, it is given the offset at which an
// occurrence ends, and decides whether that occurrence counts.
func (s *Signs) Any(content string, fits func(end int) bool) bool {
	for at := 0; at+prefixLength <= len(content); at++ {
		if group := s.groupOf[prefixHash(content, at)]; group != 0 {
			for _, sign := range s.groups[group] {
				if strings.HasPrefix(content[at:], sign) && (fits == nil || fits(at+len(sign))) {
					return true
				}
			}
		}
	}
	return false
}
