package io.pgsoak.app.web;

import io.dropwizard.jersey.errors.ErrorMessage;
import io.pgsoak.model.SoakException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;

/** Answers pgsoak's own errors in the format of all the API's errors. */
public final class SoakExceptionMapper implements ExceptionMapper<SoakException> {
    @Override
    public Response toResponse(SoakException error) {
        int status = error.kind() == SoakException.Kind.BAD_INPUT ? 400 : 503;
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON_TYPE)
                .entity(new ErrorMessage(status, error.problem() + " " + error.hint()))
                .build();
    }
}
