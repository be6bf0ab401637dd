// The benchmark's baseline: the least that a native hook does, for Claude Code's payloads.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
)

func main() {
	input, _ := io.ReadAll(os.Stdin)
	var payload struct {
		Tool     string                  `json:"tool_name"`
		Response []struct{ Text string } `json:"tool_response"`
	}
	if json.Unmarshal(input, &payload) != nil || !strings.HasSuffix(payload.Tool, "concept_write") {
		return
	}
	for _, block := range payload.Response {
		var result struct {
			Findings []struct{ Check, Path, Message string }
		}
		if json.Unmarshal([]byte(block.Text), &result) != nil || len(result.Findings) == 0 {
			continue
		}
		fmt.Fprintf(os.Stderr, "%d findings\n", len(result.Findings))
		for _, each := range result.Findings[:min(10, len(result.Findings))] {
			fmt.Fprintf(os.Stderr, "- %s %s: %s\n", each.Check, each.Path, each.Message)
		}
		os.Exit(2)
	}
}
