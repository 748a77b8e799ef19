-- For wrk: asks for the paths in a file, one after another, as Turtle.
local requests, at = {}, 0

function init(args)
  for path in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("GET", path, { Accept = "text/turtle" })
  end
end

function request()
  at = at % #requests + 1
  return requests[at]
end
