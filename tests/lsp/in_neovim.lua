-- Works on the open post as an author would, and writes what it saw to seen.json.
local seen = {}

local function wait(what, condition)
  assert(vim.wait(60000, condition, 20), "gave up waiting for " .. what)
end

local function line()
  return vim.api.nvim_get_current_line()
end

local function underlined()
  return vim.tbl_map(function(d)
    return vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

local function ask(method)
  local client = vim.lsp.get_clients({ name = "pinpress" })[1]
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local reply = client:request_sync("textDocument/" .. method, place, 60000, vim.api.nvim_get_current_buf())
  return assert(reply.result, vim.inspect(reply)), client
end

local function work()
  wait("a hint", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
  seen.hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label
  vim.fn.search("0.416")
  seen.receipt = ask("hover").contents.value
  seen.source = ask("definition")[1].uri

  vim.cmd("normal! Go😀 The lasso loss is 0.52.")
  wait("an underline", function() return #underlined() > 0 end)
  seen.underlined = underlined()
  vim.cmd("let &undolevels = &undolevels") -- a script's edits would all be one step to undo
  vim.fn.search("0.52", "b")
  vim.lsp.buf.code_action({ apply = true, filter = function(a) return a.title:find("^Change 0.52 to 0.50: s") end })
  wait("the fix", function() return not line():find("0.52") and #underlined() == 0 end)
  seen.fixed = line()
  vim.cmd("undo")
  seen.undone = line()

  vim.cmd("normal! Go😀 [?](=)")
  local offered, client = ask("completion")
  local item = vim.iter(offered.items):find(function(i) return i.label == "s.accuracy" end)
  local edits = { item.textEdit, item.additionalTextEdits[1] }
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), client.offset_encoding)
  seen.completed = line()
end

vim.schedule(function()
  seen.failure = select(2, pcall(work))
  vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
  vim.cmd("quitall!")
end)
