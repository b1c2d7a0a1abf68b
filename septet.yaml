# The examples include a flawed agent, and the secret scanner's tests are full of made-up keys.
exclude: [/examples/shop/after/, /examples/server/after/, /internal/detect/secret/*_test.go]
