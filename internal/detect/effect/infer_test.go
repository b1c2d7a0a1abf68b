package effect

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// label writes an inference as the tables do: "write", or "write!" if it is plain.
func label(i Inference) string {
	if i.Plain && i.Class != Read {
		return string(i.Class) + "!"
	}
	return string(i.Class)
}

func TestInferFromANameAlone(t *testing.T) {
	for want, names := range map[string]string{
		"read": `get_user listOrders acme.Search-Docs ACME_READ_FILE issue_read payments.refund_status deploy_logs
			list_delete_markers list_refunds get_or_list_tags search_update_history is_delete_allowed who_am_i
			look_up_word server_health transfer_history prune_dry_run validate_update preview_delete
			run_read_only_query execute_select_statement run_search take_screenshot generate_sql release_list
			cloud_run_list_services list_orders_and_refunds refund_policy add_numbers get_deleted_items
			calculate_refund check_payment view_file count_rows describe_instances s3_list_buckets
			estimate_transfer_fee search_and_rank get_drop_rate payout_get charge_list list_backup_jobs
			get_commit_and_diff batch_get_items find_and_count check_update view_trash list_trash sell_price post_search`,
		"write!": `create_issue issue_write updateRecord send_email slack_post_message get_or_create_customer
			upload_report set_status write_file edit_file merge_pull_request add_comment
			rename_branch acme.notes.append push_files create_payment_link create_label add_label publish_post
			batch_update_rows create_refund_policy send_invoice archive_ticket create_list update_search_index`,
		"write": `remove_label clear_filter reset_view transfer_to_human charge_battery unresolve_thread cancel_job
			set_viewport mark_as_read click start_timer resolve_incident run_script find_and_replace
			remove_background truncate_text toggle_light unpin_list drag_and_drop undo_delete list_item_add
			return_order_items merge_fast_forward`,
		"destructive!": `delete_user deleteFile users.delete comment_delete drop_table purge-queue wipe_disk
			payments.refund refund_order issue_refund create_payout transfer_funds charge_card send_money
			cancel_subscription terminate_instance remove_file find_and_delete bulk_delete_rows
			process_deletion delete_list empty_trash format_disk truncate_table tear_down_cluster pay_invoice
			acme_billing_refund_payment delete_search_history destroy sell_shares cancel_pending_order
			payment_refund refund refund_and_notify reset_database withdraw_funds list_tools_and_delete`,
		"destructive": `run_command execute_sql remove_member remove_user_from_team kill_process revoke_token
			reset_password delete_cache force_push restart_server apply_migration place_order rotate_api_key
			wire_transfer write_query bash withdraw_application purchase_orders create_data_transfer`,
		"unknown": `run_query frobnicate execute manage_things navigate create_chart add write_poem 数据 _ pods_log trash_list`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := Infer(Tool{Name: name}); label(got) != want {
				t.Errorf("%s: got %s (%s), want %s", name, label(got), got.Reason, want)
			}
		}
	}
}

func TestInferWeighsNameAndDescription(t *testing.T) {
	for _, c := range []struct{ name, description, want string }{
		{"weather", "Returns the forecast for a city.", "read"},
		{"tidy", "Permanently deletes all expired accounts.", "destructive!"},
		{"acct", "Use this tool to create a new ledger entry.", "write!"},
		{"acct", "[Billing] This tool will refund a payment.", "destructive!"},
		{"acct", "Account lookup\n\nRetrieves one account.", "read"},
		{"acct", "Tool for deleting customer records", "destructive!"},
		{"acct", "Send a reminder to the customer.", "write!"},
		{"pin_list", "Pin a list to the profile.", "write"},
		{"pin_list", "List the pins on a board.", "read"},
		{"update_history", "List past updates of a package.", "read"},
		{"add", "Add two numbers.", "read"},
		{"add", "Add a contact to the address book.", "write"},
		{"create_digest", "Returns a digest of the text.", "write"},
		{"run_query", "Run a read-only SQL query.", "read"},
		{"run_query", "Run a query. It is read-only and has a time limit.", "read"},
		{"run_query", "Run a query. This is not read-only.", "unknown"},
		{"execute_sql", "Runs SQL. Only SELECT is allowed.", "read"},
		{"notes", "Create, update or delete notes.", "destructive!"},
		{"manage_hooks", "Manage hooks, including adding and deleting them.", "destructive!"},
		{"send_contract", "Send it for signature. This cannot be undone.", "destructive!"},
		{"archive_ticket", "Archive a ticket. This is not irreversible.", "write!"},
		{"unstage_file", "Remove a file from the staging area.", "write!"},
		{"archive_ticket", "Archive a ticket. To permanently delete it, use another tool.", "write!"},
		{"mount", "Mount a read-only volume.", "write"},
		{"execute_sql", "Run read-only SQL, unless writes are enabled.", "destructive"},
		{"wait_for_job", "Blocks until the job ends.", "read"},
		{"ask_expert", "Send a message to the model.", "unknown"},
		{"supprimer", "Supprime un client.", "unknown"},

		// Neither half excuses the other.
		{"get_report", "Fetch the report and delete the source files.", "destructive!"},
		{"get_report", "Get the report. Also deletes the source files.", "destructive!"},
		{"get_user", "Permanently deletes the user.", "destructive!"},
		{"get_user", "Update the user's address.", "write"},
		{"lookup_order", "Looks up an order and sends an email to its customer.", "write"},
		{"delete_user", "Look up a user. This tool is read-only.", "destructive!"},

		// Mentioning a change is not making one.
		{"list_events", "List events such as create, update and delete.", "read"},
		{"list_jobs", "List jobs that copy and delete the old files.", "read"},
		{"get_plan", "Show the plan. It never deletes the stack.", "read"},
		{"get_item", "Get an item. Call delete_item to remove it; that cannot be undone.", "read"},
		{"get_summary", "Create a summary of the page.", "read"},
		{"get_overview", "Create a short list of what is open.", "read"},
		{"get_setting", "Get a setting. Set verbose to see its history.", "read"},
		{"search_docs", "Send a query to the search engine.", "read"},
		{"docs", "Search the docs to create and delete a cluster.", "read"},
		{"refund_rules", "Refund rules for each region.", "read"},
		{"purchases", "Purchases made by a customer.", "unknown"},
		{"changelog", "Updates in the latest release.", "unknown"},
	} {
		if got := Infer(Tool{Name: c.name, Description: c.description}); label(got) != c.want {
			t.Errorf("%s, %q: got %s (%s), want %s", c.name, c.description, label(got), got.Reason, c.want)
		}
	}
}

func TestInferGivesItsReason(t *testing.T) {
	action := func(choices ...string) []Parameter { return []Parameter{{Name: "action", Enum: choices}} }
	for _, c := range []struct {
		tool Tool
		want Inference
	}{
		{Tool{Name: "delete_user"}, Inference{Destructive, `its name says "delete"`, true}},
		{Tool{Name: "drop_table"}, Inference{Destructive, `its name says "drop table"`, true}},
		{Tool{Name: "x", Description: "Erases a disk."}, Inference{Destructive, `its description says "erase"`, true}},
		{Tool{Name: "hooks", Parameters: action("list", "delete")}, Inference{Destructive, `its action can be "delete"`, true}},
		{Tool{Name: "hooks", Parameters: action("list", "get")}, Inference{Read, `its action can be "list"`, true}},
		{Tool{Name: "list_events", Parameters: action("create", "delete")}, Inference{Read, `its name says "list"`, true}},
		{Tool{Name: "locate", Parameters: []Parameter{{Name: "confirm"}}}, Inference{Write, `it takes the parameter "confirm"`, false}},
		{Tool{Name: "copy", Parameters: []Parameter{{Name: "overwrite"}}},
			Inference{Destructive, `it takes the parameter "overwrite"`, false}},
		{Tool{Name: "pet", HTTPMethod: "DELETE"}, Inference{Destructive, `its HTTP method is "DELETE"`, true}},
		{Tool{Name: "pet", HTTPMethod: "PUT"}, Inference{Write, `its HTTP method is "PUT"`, true}},
		{Tool{Name: "pet", HTTPMethod: "POST"}, Inference{Write, `its HTTP method is "POST"`, false}},
		{Tool{Name: "pet", HTTPMethod: "GET"}, Inference{Read, `its HTTP method is "GET"`, false}},
		{Tool{Name: "searchPets", HTTPMethod: "POST"}, Inference{Read, `its name says "search"`, true}},
		{Tool{Name: "deletePet", HTTPMethod: "GET"}, Inference{Destructive, `its name says "delete"`, true}},
		{Tool{Name: "removeLabel", HTTPMethod: "DELETE"}, Inference{Destructive, `its HTTP method is "DELETE"`, false}},
		{Tool{}, Inference{Unknown, "neither its name nor its description says what it does", false}},
	} {
		if got := Infer(c.tool); got != c.want {
			t.Errorf("%+v: got %+v, want %+v", c.tool, got, c.want)
		}
	}
}

func TestEachVerbHasOneSense(t *testing.T) {
	// Otherwise the order of a map would choose between them.
	seen := map[string]bool{}
	for _, verbs := range verbsBySense {
		for verb := range strings.FieldsSeq(verbs) {
			if seen[verb] {
				t.Errorf("%q is listed twice", verb)
			}
			seen[verb] = true
		}
	}
	for _, verb := range particles {
		if !isVerb(verb) {
			t.Errorf("%q has no sense", verb)
		}
	}
	for _, idiom := range idioms {
		for verb := range idiom.verbs {
			if !isVerb(verb) {
				t.Errorf("%q has no sense", verb)
			}
		}
	}
}

func TestAnyTextGivesAnAnswer(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom(strings.Fields(`list delete deletes deleting and or the to not
		use this run query , . ( ) - ly permanently status read-only manage url`)))
	words := rapid.Map(rapid.SliceOf(piece), func(pieces []string) string { return strings.Join(pieces, " ") })
	rapid.Check(t, func(t *rapid.T) {
		tool := Tool{Name: words.Draw(t, "name"), Description: words.Draw(t, "description")}
		got := Infer(tool)
		if got.Reason == "" || got.Class.Rank() == 0 && (got.Class != Unknown || got.Plain) {
			t.Fatalf("got %+v", got)
		}
		ReachOf(tool, got.Class)
	})
}
